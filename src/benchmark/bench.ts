import { delimiter, dirname } from 'node:path';
import type { RunOptions } from '../../generated/types.ts';
import type { Pool } from '../batch/pool.ts';
import { NO_PROJECT_FILES } from '../config/project-files.ts';
import type { Settings } from '../config/settings.ts';
import type { Machine } from '../run/machine.ts';
import type { RunRequest } from '../run/request.ts';
import type { BenchmarkTask } from './suite.ts';

/** What all trials have in common. */
export interface Bench {
  pool: Pool;
  options: RunOptions;
  settings: Settings;
  machine: Machine;
}

export async function openBench(pool: Pool, options: RunOptions): Promise<Bench> {
  const own = await pool.settings(options);
  // The built-in tasks need Node, which may not be on the PATH that started this one.
  const env = { ...own.env, PATH: [own.env.PATH, dirname(process.execPath)].filter(Boolean).join(delimiter) };
  return { pool, options, settings: { ...own, env }, machine: await pool.survey.machine(own, options.sandbox) };
}

/** The user's relay, models and routing, without what belongs to their own project or would let another route step in. */
export function settingsIn({ settings }: Bench, task: BenchmarkTask, root: string): Settings {
  const { config } = settings;
  return {
    ...settings,
    project: { root, cwd: root, git: null },
    projectFiles: NO_PROJECT_FILES,
    config: {
      ...config,
      routing: { ...config.routing, fallback: [] },
      execution: { ...config.execution, setup_command: undefined },
      loop: { ...config.loop, verify_command: task.verify },
      policy: { ...config.policy, protected_paths: [] },
    },
  };
}

/** One attempt at the task, whose project is at `root`. */
export function requestFor(bench: Bench, task: BenchmarkTask, root: string): RunRequest {
  const { pool, options, machine } = bench;
  const survey = { settings: async () => settingsIn(bench, task, root), machine: async () => machine };
  return {
    ...pool.base,
    ...options,
    task: task.task,
    execution: ['single', 'temp_copy'],
    shared: { ...pool.base.shared, survey },
  };
}
