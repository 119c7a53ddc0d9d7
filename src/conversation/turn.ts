import type { RunOptions, RunResult } from '../../generated/types.ts';
import { Narration } from '../report/narration.ts';
import { oneLine } from '../report/printable.ts';
import { type Progress, showProgress } from '../report/progress.ts';
import { summaryText } from '../report/run-text.ts';
import { describeToolUse } from '../report/tool-use.ts';
import { addUsage } from '../result/usage.ts';
import { run } from '../run/entry.ts';
import { followable } from '../run/follow-up.ts';
import { type Chat, requestFor } from './chat-state.ts';

/** Prints the agent's words and tool calls as they come, above the progress line. */
function watch({ output, host, project, say }: Chat, narration: Narration): Progress {
  const progress = showProgress(output, host.env, (line) => say(line, 'dim'));
  return {
    onEvent(event) {
      const said = narration.messageIn(event);
      if (said) say(said);
      else if (event.type === 'tool_use') {
        const use = describeToolUse(event.tool, event.input).replaceAll(`${project.root}/`, '');
        say(`  ${oneLine(use, (output.columns || 80) - 3)}`, 'dim');
      } else if (event.type !== 'text' && event.type !== 'done') progress.onEvent(event);
    },
    stop: progress.stop,
  };
}

async function runTurn(chat: Chat, task: string, options: RunOptions = {}): Promise<RunResult> {
  const narration = new Narration();
  const { onEvent, stop } = watch(chat, narration);
  const result = await chat.terminal.during((signal) =>
    run({ ...requestFor(chat), ...options, task, signal, onEvent }),
  );
  stop();
  const { data, warnings } = result;
  if (data) {
    const answer = narration.unsaidAnswer(data);
    if (answer) chat.say(answer);
    chat.say(summaryText(data), 'dim');
    chat.spent = addUsage(chat.spent, data.usage);
  }
  chat.head = followable(result) ?? chat.head;
  for (const { message } of warnings) chat.say(`warning: ${message}`, 'yellow');
  return result;
}

export async function takeTurn(chat: Chat, task: string): Promise<void> {
  let { error } = await runTurn(chat, task);
  if (error?.code === 'NEEDS_EDIT') {
    if (!(await chat.terminal.confirm('That turn was read-only. Run it again with edits?'))) return;
    ({ error } = await runTurn(chat, task, { capability: 'write_code' }));
  }
  if (error?.code === 'CANCELLED') chat.say('interrupted', 'yellow');
  else if (error) chat.say(`error: ${error.message}\n  ${error.hint}`, 'red');
}
