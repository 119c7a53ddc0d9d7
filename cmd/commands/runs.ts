import vocabulary from '../../schema/vocabulary.json';
import { paragraphs } from '../../src/catalog/prompts.ts';
import { placeOf, type SettingsArgs, settingsFor } from '../../src/config/settings.ts';
import { conversationMarkdown } from '../../src/conversation/export.ts';
import { conversationOf } from '../../src/history/conversation.ts';
import { DAY_MS } from '../../src/history/folders.ts';
import { listRuns, parseMoment, type RunFilter, summaryOf } from '../../src/history/listing.ts';
import { expiredRuns, removeRun } from '../../src/history/retention.ts';
import { type FoundRun, lastRun, readRun, workerOf } from '../../src/history/stored-run.ts';
import { oneLine } from '../../src/report/printable.ts';
import { runText } from '../../src/report/run-text.ts';
import { dollars, seconds, table } from '../../src/report/table.ts';
import { SwitchError } from '../../src/result/errors.ts';
import { type Command, type Flag, SETTINGS_FLAGS } from '../command.ts';

const STATUSES = ['succeeded', 'no_changes', 'failed', 'running', 'interrupted', 'damaged', 'newer_format'];

function countOf(flag: string, text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new SwitchError('USAGE', `--${flag} must be a whole number`, `write it like --${flag} 50`);
}

const list: Command<RunFilter & { cwd?: string; project?: boolean; limit?: string }> = {
  syntax: 'runs list',
  summary: 'List stored runs, newest first.',
  flags: {
    limit: { type: 'string', describe: 'How many; 20 by default, 0 for all.' },
    since: { type: 'string', describe: 'An age such as 7d, or a date.' },
    status: { type: 'string', describe: 'Only runs with this status.', choices: STATUSES },
    agent: { type: 'string', describe: 'Only runs that used this agent.' },
    capability: {
      type: 'string',
      describe: 'Only this kind of task.',
      choices: vocabulary.definitions.capability.enum,
    },
    project: { type: 'boolean', describe: "Only this project's runs." },
    cwd: SETTINGS_FLAGS.cwd as Flag,
  },
  examples: ['runs list', 'runs list --project --status failed --since 7d'],
  async execute(args, invocation) {
    const { home, project } = placeOf(args, invocation);
    const limit = countOf('limit', args.limit ?? '20');
    const runs: ReturnType<typeof summaryOf>[] = [];
    for (const run of listRuns(home, { ...args, projectRoot: args.project || args.cwd ? project.root : undefined }))
      if (runs.push(summaryOf(run)) === limit) break;
    const rows = runs.map((run) => [
      run.run_id,
      run.error ?? run.status,
      run.agent ?? '',
      run.duration_ms === null ? '' : seconds(run.duration_ms),
      dollars(run.cost_usd),
      oneLine(run.task ?? '', 50),
    ]);
    const text = runs.length > 0 ? table([['RUN', 'STATUS', 'AGENT', 'TIME', 'COST', 'TASK'], ...rows]) : 'no runs';
    return { data: { runs }, text };
  },
};

function describe({ created_at, project_root, task, dir, result }: FoundRun): string {
  const { data, error, warnings } = result;
  const worker = data && workerOf(data);
  const facts = table([
    ['task', oneLine(task, 200)],
    ...(worker ? [['agent', `${worker.agent}, ${worker.model}`]] : []),
    ['started', created_at],
    ['project', project_root],
    ['files', dir],
    ...warnings.map(({ message }) => ['warning', message]),
    ...(error ? [['error', `${error.code}: ${error.message}`]] : []),
  ]);
  return paragraphs(facts, runText(result));
}

const show: Command<{ run?: string; cwd?: string; format?: string }> = {
  syntax: 'runs show [run]',
  summary: "Print a stored run; by default, this project's last.",
  flags: {
    format: {
      type: 'string',
      describe: 'markdown exports the conversation up to this run.',
      choices: ['text', 'markdown'],
    },
    cwd: SETTINGS_FLAGS.cwd as Flag,
  },
  examples: ['runs show', 'runs show 20270102-181011 --json', 'runs show --format markdown'],
  async execute(args, invocation) {
    const { home, project } = placeOf(args, invocation);
    const run = args.run === undefined || args.run === 'last' ? lastRun(home, project.root) : readRun(home, args.run);
    if (!run) throw new SwitchError('RUN_NOT_FOUND', `${project.root} has no stored run`, 'see: cli-switch runs list');
    if (args.format !== 'markdown') return { data: run, text: describe(run) };
    const markdown = conversationMarkdown(conversationOf(home, run));
    return { data: { ...run, markdown }, text: markdown };
  },
};

const prune: Command<SettingsArgs & { keep?: string; older_than?: string; all?: boolean; dry_run?: boolean }> = {
  syntax: 'runs prune',
  summary: 'Remove stored runs, with their patches; by default, those beyond the history limits.',
  flags: {
    keep: { type: 'string', describe: 'Remove all but this many of the newest.' },
    'older-than': { type: 'string', describe: 'Remove those before an age such as 30d, or a date.' },
    all: { type: 'boolean', describe: 'Remove every run that has ended.' },
    'dry-run': { type: 'boolean', describe: 'Only list them.' },
    ...SETTINGS_FLAGS,
  },
  examples: ['runs prune --older-than 30d --dry-run', 'runs prune --keep 100'],
  async execute({ keep, older_than, all, dry_run = false, ...args }, invocation) {
    if (all && (keep || older_than))
      throw new SwitchError('USAGE', '--all leaves nothing for --keep or --older-than to keep', 'leave out --all');
    const { home } = placeOf(args, invocation);
    const asked = {
      max_runs: all ? 0 : keep ? countOf('keep', keep) : Infinity,
      max_days: older_than ? (Date.now() - parseMoment(older_than)) / DAY_MS : Infinity,
    };
    const retention = all || keep || older_than ? asked : (await settingsFor(args, invocation)).config.history;
    const removed = [...expiredRuns(home, retention)];
    if (!dry_run) for (const id of removed) removeRun(home, id);
    const count = `${removed.length} ${removed.length === 1 ? 'run' : 'runs'}`;
    const text = dry_run ? [...removed, `would remove ${count}`].join('\n') : `removed ${count}`;
    return { data: { removed, dry_run }, text };
  },
};

export default [list, show, prune];
