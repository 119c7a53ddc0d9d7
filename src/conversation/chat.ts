import { styleText } from 'node:util';
import type { RunOptions } from '../../generated/types.ts';
import { type Caller, guardedSettings } from '../config/settings.ts';
import { RouteHealth } from '../gateway/route-health.ts';
import { printable } from '../report/printable.ts';
import { toSwitchError } from '../result/errors.ts';
import type { Redactor } from '../result/redaction.ts';
import { NO_USAGE } from '../result/usage.ts';
import { usableAgents } from '../run/readiness.ts';
import type { Chat } from './chat-state.ts';
import { rememberLine, typedLines } from './input-history.ts';
import { completions, EXIT, isCommand, resume, runCommand } from './slash-commands.ts';
import { Terminal } from './terminal.ts';
import { takeTurn } from './turn.ts';

interface Surroundings extends Caller {
  signal: AbortSignal;
  redactor: Redactor;
  input: NodeJS.ReadStream;
  output: NodeJS.WriteStream;
}

const DIFF_STYLES: Record<string, 'green' | 'red' | 'cyan'> = { '+': 'green', '-': 'red', '@': 'cyan' };

function speaker({ output, redactor }: Surroundings): Chat['say'] {
  const paint = (line: string, style: Parameters<Chat['say']>[1]): string => {
    const colour = style === 'diff' ? DIFF_STYLES[line.charAt(0)] : style;
    return colour ? styleText(colour, line, { stream: output }) : line;
  };
  return (text, style) => {
    const lines = redactor.text(printable(text)).split('\n');
    // The progress line may be where this one starts.
    output.write(`\r\x1b[K${lines.map((line) => paint(line, style)).join('\n')}\n`);
  };
}

async function converse(chat: Chat, redactor: Redactor): Promise<void> {
  for (;;) {
    chat.say('');
    const message = await chat.terminal.read({
      label: '> ',
      history: typedLines(chat.home),
      complete: (line) => completions(chat, line),
    });
    if (message === null) return;
    if (!message) continue;
    rememberLine(chat.home, redactor.text(message));
    try {
      if (!isCommand(message)) await takeTurn(chat, message);
      else if ((await runCommand(chat, message)) === EXIT) return;
    } catch (thrown) {
      const { message: problem, hint } = toSwitchError(thrown);
      chat.say(`error: ${problem}\n  ${hint}`, 'red');
    }
  }
}

/** Each message is one run that follows up the one before. */
export async function openChat(given: RunOptions, surroundings: Surroundings): Promise<void> {
  const { cwd, env, signal, redactor, input, output } = surroundings;
  const { continue: goesOn, resume: named, ...options } = given;
  const host = { env, base_dir: cwd, shared: { health: new RouteHealth() } };
  const { home, project } = await guardedSettings(options, surroundings);
  const agents = await usableAgents({ ...given, ...host });
  const terminal = new Terminal(input, output, signal);
  const say = speaker(surroundings);
  const chat: Chat = { home, project, options, host, head: undefined, spent: NO_USAGE, agents, terminal, output, say };
  try {
    say(`cli-switch in ${project.root}; /help lists the commands`, 'dim');
    if (goesOn || named) resume(chat, named);
    await converse(chat, redactor);
    if (chat.head) say(`to go on: cli-switch chat --resume ${chat.head}`, 'dim');
  } finally {
    terminal.close();
  }
}
