import { resolve } from 'node:path';
import type { RunOptions, Tier } from '../../generated/types.ts';
import { countFromFlag, poolFromFlags } from '../../src/batch/flags.ts';
import { watchProgress } from '../../src/batch/progress.ts';
import { overallWarnings } from '../../src/batch/summary.ts';
import { openBench } from '../../src/benchmark/bench.ts';
import { lineUp, routeOf } from '../../src/benchmark/lineup.ts';
import { comparedParts, saveRoutes } from '../../src/benchmark/save.ts';
import { bestRoutes, rank } from '../../src/benchmark/scores.ts';
import { loadSuite, select } from '../../src/benchmark/suite.ts';
import { resultsText, routesText } from '../../src/benchmark/text.ts';
import { requireSoundCheck, runTrial, unmeasuredError } from '../../src/benchmark/trial.ts';
import { SwitchError } from '../../src/result/errors.ts';
import { suggest } from '../../src/result/suggestion.ts';
import { findName, TIERS } from '../../src/result/vocabulary.ts';
import { type Command, type Flag, SETTINGS_FLAGS } from '../command.ts';
import { OPTION_FLAGS } from '../run-flags.ts';

interface BenchmarkArgs extends RunOptions {
  names: string[];
  live?: boolean;
  suite?: string[];
  tiers?: string[];
  repeat?: string;
  concurrency?: string;
  save?: 'global' | 'project';
  stream?: boolean;
}

const TRIAL_SECONDS = 300;
const MOST_REPEATS = 100;

const commaSeparated = (lists: string[]): string[] =>
  lists.flatMap((list) => list.split(',')).map((word) => word.trim());

function tierNamed(typed: string): Tier {
  const tier = findName(typed, TIERS);
  if (!tier) throw new SwitchError('USAGE', `--tiers cannot be "${typed}"`, suggest(typed, TIERS));
  return tier;
}

const benchmark: Command<BenchmarkArgs> = {
  syntax: 'benchmark [names..]',
  summary: 'Show how a suite of small tasks is routed; with --live, measure agents and tiers on it.',
  flags: {
    live: { type: 'boolean', describe: 'Run the tasks, which spends money.' },
    agents: { type: 'list', describe: 'The agents to measure (default: all usable ones).' },
    tiers: { type: 'list', choices: TIERS, describe: 'The tiers to measure (default: standard).' },
    suite: { type: 'list', describe: 'A task file or a folder of them, instead of the usual suite.' },
    repeat: { type: 'string', describe: 'Attempts at each task (default 1).' },
    save: { type: 'string', choices: ['global', 'project'], describe: 'Write the best routes to this config.' },
    concurrency: { type: 'string', describe: 'How many runs go at once (default 2).' },
    budget: { type: 'string', describe: 'Cost cap in USD, across all runs.' },
    'max-tokens': { type: 'string', describe: 'Token cap, across all runs.' },
    timeout: { type: 'string', describe: `Seconds for each run (default ${TRIAL_SECONDS}).` },
    sandbox: OPTION_FLAGS.sandbox as Flag,
    stream: { type: 'boolean', describe: '--no-stream hides progress.' },
    ...SETTINGS_FLAGS,
  },
  examples: [
    'benchmark',
    'benchmark --live --agents claude-code,codex --tiers economy,standard --budget 5',
    'benchmark fix_error --live --tiers economy,standard --repeat 3 --save global',
  ],
  async execute(args, invocation) {
    const {
      names,
      live,
      suite,
      agents,
      tiers = ['standard'],
      repeat = '1',
      concurrency = '2',
      save,
      stream = true,
      ...flags
    } = args;
    if (save && !live) throw new SwitchError('USAGE', '--save has no results to go by', 'add --live');
    const attempts = countFromFlag('--repeat', repeat, MOST_REPEATS);
    const { pool, options } = poolFromFlags({ timeout: TRIAL_SECONDS, ...flags }, concurrency, invocation);
    const bench = await openBench(pool, options);
    const { home, project, secrets, warnings } = bench.settings;
    invocation.redactor.add(secrets);
    const tasks = select(
      await loadSuite(
        suite?.map((path) => resolve(invocation.cwd, path)),
        home,
      ),
      names,
    );
    const lineup = await lineUp(bench, tasks, agents && commaSeparated(agents), commaSeparated(tiers).map(tierNamed));
    const { contestants, missing } = lineup;
    const entries = tasks.flatMap((task) =>
      contestants.flatMap((contestant) => Array.from({ length: attempts }, () => ({ task, contestant }))),
    );
    if (!live) {
      const routed = await pool.map(tasks, (task) => routeOf(bench, task));
      const data = { live: false, tasks: routed, ...lineup, ready: missing.length === 0, runs: entries.length };
      return { data, text: routesText(routed, lineup, entries.length), warnings };
    }

    if (missing[0]) return { data: null, text: '', error: missing[0], warnings };
    const parts = save ? comparedParts(contestants) : [];
    for (const task of tasks) await requireSoundCheck(bench, task);
    const progress = stream ? watchProgress(entries.length, invocation.note) : undefined;
    const trials = await pool.map(entries, ({ task, contestant }) => runTrial(bench, task, contestant, progress));
    progress?.stop();
    const best = bestRoutes(contestants, trials);
    const saving = save ? await saveRoutes({ scope: save, home, project }, best, parts) : { saved: [], error: null };
    const results = { trials, scores: rank(contestants, trials), best, saved: saving.saved };
    return {
      data: { live: true, ...results, spent: pool.meter.usage },
      text: resultsText(results),
      error: unmeasuredError(trials) ?? saving.error,
      warnings: overallWarnings(trials.map((trial) => ({ ...trial, id: trial.task }))),
    };
  },
};

export default [benchmark];
