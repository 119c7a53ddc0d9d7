import { readFileSync } from 'node:fs';
import type { Usage } from '../../generated/types.ts';
import { listRuns, summaryOf } from '../history/listing.ts';
import { patchOf } from '../history/stored-run.ts';
import { oneLine } from '../report/printable.ts';
import { dollars, table } from '../report/table.ts';
import { SwitchError } from '../result/errors.ts';
import { suggest } from '../result/suggestion.ts';
import { addUsage, NO_USAGE, totalTokens } from '../result/usage.ts';
import { TIERS } from '../result/vocabulary.ts';
import { runToFollow } from '../run/follow-up.ts';
import { trialPlan, usableAgents } from '../run/readiness.ts';
import { type Chat, leftChanges, requestFor, turnsOf } from './chat-state.ts';
import { undo } from './undo.ts';

interface SlashCommand {
  argument?: string;
  summary: string;
  choices?(chat: Chat): readonly string[];
  execute(chat: Chat, argument: string): unknown;
}

const RECENT_RUNS = 10;
const DIFF_LINES = 2000;

/** Without the lines that only git reads. */
const readable = (patch: string): string =>
  patch.replace(/^index \w+\.\..*\n/gm, '').replace(/^GIT binary patch\n.*?\n\n.*?\n\n/gms, '(binary)\n');

const pin = (name: 'agent' | 'model' | 'tier', choices: (chat: Chat) => readonly string[]): SlashCommand => ({
  argument: '[NAME]',
  summary: `Use this ${name} from now on; auto lets routing choose.`,
  choices: (chat) => ['auto', ...choices(chat)],
  async execute(chat, value) {
    if (value) {
      // A pinned model would outrank the new tier, and may not suit the new agent.
      const options = { ...chat.options, model: undefined, [name]: /^auto$/i.test(value) ? undefined : value };
      await usableAgents(requestFor({ ...chat, options }));
      if (name !== 'model' && chat.options.model) chat.say('model: auto');
      chat.options = options;
    }
    chat.say(`${name}: ${chat.options[name] ?? 'auto'}`);
  },
});

function recentRuns({ home, project }: Chat): ReturnType<typeof summaryOf>[] {
  const runs = [];
  for (const run of listRuns(home, { projectRoot: project.root })) if (runs.push(summaryOf(run)) === RECENT_RUNS) break;
  return runs;
}

const usedModels = (chat: Chat): string[] => [...new Set(recentRuns(chat).flatMap(({ model }) => model ?? []))];

const spending = (usage: Usage): string =>
  totalTokens(usage) === 0 ? 'nothing' : `${dollars(usage.cost_usd)}, ${totalTokens(usage)} tokens`;

function showDiff(chat: Chat): void {
  const run = turnsOf(chat).findLast(leftChanges);
  const lines = run
    ? readable(readFileSync(patchOf(run), 'utf8'))
        .trimEnd()
        .split('\n')
    : [];
  chat.say(run ? lines.slice(0, DIFF_LINES).join('\n') : 'no turn of this conversation has recorded changes', 'diff');
  if (run && lines.length > DIFF_LINES) chat.say(`the rest is in ${patchOf(run)}`, 'dim');
}

function showCost(chat: Chat): void {
  const usage = turnsOf(chat).reduce((sum, { result }) => addUsage(sum, result.data?.usage ?? NO_USAGE), NO_USAGE);
  chat.say(
    table([
      ['this conversation', spending(usage)],
      ['since the chat began', spending(chat.spent)],
    ]),
  );
}

async function showStatus(chat: Chat): Promise<void> {
  const { route, protections } = await trialPlan(requestFor(chat));
  const { agent, model, tier } = chat.options;
  chat.say(
    table([
      ['project', chat.project.root],
      ['turns', chat.head ? `${turnsOf(chat).length}, up to run ${chat.head}` : '0'],
      ['agent', agent ?? `auto (${route.agent})`],
      ['tier', tier ?? 'auto'],
      ['model', model ?? 'auto'],
      ['workspace', route.workspace],
      ['protections', `key ${protections.key ?? 'none'}, sandbox ${protections.sandbox}`],
    ]),
  );
}

export function resume(chat: Chat, named: string | undefined): void {
  const run = runToFollow(chat, named);
  chat.head = run.result.data?.run_id ?? undefined;
  chat.say(`going on after turn ${turnsOf(chat).length}: ${oneLine(run.task, 60)}`);
}

function showRecent(chat: Chat): void {
  const rows = recentRuns(chat).map(({ run_id: id, status, task }) => [id, status, oneLine(task ?? '', 40)]);
  chat.say(rows.length > 0 ? `${table(rows)}\npick one with /resume RUN` : 'this project has no stored run');
}

function showHelp({ say }: Chat): void {
  const rows = [...COMMANDS].map(([name, { argument = '', summary }]) => [`${name} ${argument}`, summary]);
  say(`${table(rows)}\n\nCtrl+C ends a turn. Tab completes. A line that ends in \\ goes on.`);
}

export const EXIT = Symbol('exit');

const COMMANDS: Map<string, SlashCommand> = new Map(
  Object.entries<SlashCommand>({
    '/agent': pin('agent', ({ agents }) => agents),
    '/model': pin('model', usedModels),
    '/tier': pin('tier', () => TIERS),
    '/diff': { summary: 'Show the last change.', execute: showDiff },
    '/undo': { summary: 'Take back the last change, and the turns since.', execute: undo },
    '/cost': { summary: 'Show what has been spent.', execute: showCost },
    '/status': { summary: 'Show where the conversation stands.', execute: showStatus },
    '/new': {
      summary: 'Start a new conversation.',
      execute(chat) {
        chat.head = undefined;
        chat.say('new conversation');
      },
    },
    '/resume': {
      argument: '[RUN]',
      summary: 'Go on from a stored run, or list them.',
      choices: (chat) => recentRuns(chat).map(({ run_id: id }) => id),
      execute: (chat, named) => (named ? resume(chat, named) : showRecent(chat)),
    },
    '/help': { summary: 'List the commands.', execute: showHelp },
    '/exit': { summary: 'Leave; so does Ctrl+D.', execute: () => EXIT },
  }),
);

/** A message that starts with a path, such as /etc/hosts, is not a command. */
export const isCommand = (message: string): boolean => /^\/[a-z]*(\s|$)/i.test(message);

export function runCommand(chat: Chat, message: string): unknown {
  const [name = '', ...words] = message.split(/\s+/);
  const command = COMMANDS.get(name.toLowerCase());
  if (!command) throw new SwitchError('USAGE', `there is no command ${name}`, suggest(name, [...COMMANDS.keys()]));
  if (words.length > (command.argument ? 1 : 0))
    throw new SwitchError('USAGE', `unexpected "${words.at(-1)}"`, `usage: ${name} ${command.argument ?? ''}`);
  return command.execute(chat, words[0] ?? '');
}

export function completions(chat: Chat, line: string): string[] {
  if (!line.startsWith('/')) return [];
  const [name = '', argument] = line.split(' ');
  const lines =
    argument === undefined
      ? [...COMMANDS].map(([each, command]) => (command.argument ? `${each} ` : each))
      : (COMMANDS.get(name)?.choices?.(chat) ?? []).map((choice) => `${name} ${choice}`);
  return lines.filter((each) => each.startsWith(line));
}
