import { join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { RunOptions } from '../../generated/types.ts';
import { finishedIn, previewTask, runTask } from '../../src/batch/batch.ts';
import { readBatch } from '../../src/batch/file.ts';
import { poolFromFlags } from '../../src/batch/flags.ts';
import { openFolder } from '../../src/batch/folder.ts';
import { mergeFolders } from '../../src/batch/merge.ts';
import { watchProgress } from '../../src/batch/progress.ts';
import { inShard, parseShard } from '../../src/batch/shard.ts';
import { batchText, overallError, overallWarnings, type Row, summarise } from '../../src/batch/summary.ts';
import { boundsOf, refuseCommittedResults } from '../../src/batch/trust.ts';
import { homeOf, makePrivateFolder } from '../../src/config/home.ts';
import { attempt } from '../../src/history/folders.ts';
import { newRunId } from '../../src/history/run-id.ts';
import { findProject } from '../../src/workspace/project.ts';
import type { Command, Printout } from '../command.ts';
import { REPORT_FLAG } from '../report-flag.ts';
import { OPTION_FLAGS } from '../run-flags.ts';

interface BatchArgs extends RunOptions {
  file: string;
  out?: string;
  concurrency?: string;
  shard?: string;
  dry_run?: boolean;
  stream?: boolean;
  trust_file?: boolean;
}

// They name one task's own file or conversation, or apply only in place.
const NOT_FOR_ALL_TASKS = ['task-file', 'patch-file', 'events', 'continue', 'resume', 'rollback', 'git'];
// Tasks leave only garbage, yet V8 would take their steady churn as a reason to double its heap.
const SMALL_HEAP = '--semi-space-growth-factor=1 --heap-growing-percent=30';

function printout(rows: Row[], more: object): Printout {
  return {
    data: {
      ...more,
      summary: summarise(rows),
      // Read from disk only for --json or a report.
      get results() {
        return rows.map((row) => row.load());
      },
    },
    text: batchText(rows),
    error: overallError(rows),
    warnings: overallWarnings(rows),
  };
}

function newFolderIn(home: string): string {
  // If the home cannot be written, opening the folder says so.
  attempt(() => makePrivateFolder(home, 'batches'));
  return join(home, 'batches', newRunId());
}

const batch: Command<BatchArgs> = {
  syntax: 'batch <file>',
  summary: 'Run the tasks of a YAML or JSON Lines file, each editing task in its own workspace.',
  flags: {
    out: { type: 'string', describe: 'Keep results and patches here, and skip the tasks that already succeeded.' },
    concurrency: { type: 'string', describe: 'How many tasks run at once (default 4).' },
    shard: { type: 'string', describe: 'Run part I of N, as in 2/3.' },
    'trust-file': { type: 'boolean', describe: 'Let the file loosen protections and name paths outside the project.' },
    'dry-run': { type: 'boolean', describe: 'Print every route; start nothing.' },
    stream: { type: 'boolean', describe: '--no-stream hides progress.' },
    report: REPORT_FLAG,
    ...Object.fromEntries(Object.entries(OPTION_FLAGS).filter(([name]) => !NOT_FOR_ALL_TASKS.includes(name))),
    budget: { type: 'string', describe: 'Cost cap in USD, across all tasks.' },
    'max-tokens': { type: 'string', describe: 'Token cap, across all tasks.' },
  },
  examples: [
    'batch tasks.yaml --dry-run',
    'batch tasks.yaml --out results --concurrency 8 --budget 20',
    'batch tasks.jsonl --shard 2/3 --out results-2 --json',
    'batch merge results-1 results-2 results-3',
  ],
  async execute(
    { file, out, concurrency = '4', shard: part, dry_run: dryRun, stream = true, trust_file: trusted, ...flags },
    invocation,
  ) {
    const { cwd, env, json, note } = invocation;
    const shard = parseShard(part);
    const { pool, options } = poolFromFlags(flags, concurrency, invocation);
    const folder = findProject(options.cwd ?? cwd).cwd;
    const bounds = trusted ? null : boundsOf(folder, options, pool);
    const all = await readBatch(resolve(cwd, file), { flags: options, folder, bounds });
    const tasks = all.filter(({ id }) => inShard(id, shard));
    const named = out && resolve(cwd, out);
    if (named && !trusted) await refuseCommittedResults(named, env);
    if (dryRun) {
      const finished = finishedIn(named, tasks);
      const rows = await pool.map(tasks, async (task) => finished.get(task.id) ?? previewTask(task, pool));
      return printout(rows, { out: named ?? null, shard });
    }

    setFlagsFromString(SMALL_HEAP);
    const dir = named ?? newFolderIn(homeOf(env, cwd));
    const release = openFolder(dir, all, shard);
    const finished = finishedIn(dir, tasks);
    const progress = stream ? watchProgress(tasks.length - finished.size, note) : undefined;
    if (stream)
      note(`results go to ${dir}${finished.size > 0 ? `, where ${finished.size} have already succeeded` : ''}`);
    try {
      const rows = await pool.map(tasks, async (task) => finished.get(task.id) ?? runTask(task, pool, dir, progress));
      const epilogue = json ? undefined : `results and patches are in ${dir}`;
      return { ...printout(rows, { out: dir, shard, spent: pool.meter.usage }), epilogue };
    } finally {
      progress?.stop();
      release();
    }
  },
};

const merge: Command<{ dirs: string[] }> = {
  syntax: 'batch merge <dirs..>',
  summary: "Join the results of a batch's shards, and report the tasks that have none.",
  flags: { report: REPORT_FLAG },
  examples: ['batch merge results-1 results-2 results-3 --json'],
  async execute({ dirs }, { cwd }) {
    const { rows, warnings } = mergeFolders(dirs.map((dir) => resolve(cwd, dir)));
    const missing = rows.filter(({ state }) => state === 'not_run').map(({ id }) => id);
    const merged = printout(rows, { missing });
    return { ...merged, warnings: [...warnings, ...(merged.warnings ?? [])] };
  },
};

export default [batch, merge];
