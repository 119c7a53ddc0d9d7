import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import type { RunOptions } from '../../generated/types.ts';
import { realPathInside } from '../config/project-files.ts';
import type { Config } from '../config/settings.ts';
import { isInside } from '../process/executables.ts';
import { SwitchError } from '../result/errors.ts';
import { runGit, userGitEnv } from '../workspace/git.ts';
import { findProject } from '../workspace/project.ts';
import { MANIFEST } from './folder.ts';
import type { Pool } from './pool.ts';

export const INPUT_FILES = ['task_file', 'output_schema', 'context', 'instructions', 'image'];

// A list of what is harmless, so that an option added later needs trust until someone decides otherwise.
const HARMLESS = [
  ...['task', 'skill', 'input', 'agent', 'agents', 'tier', 'model', 'effort', 'capability', 'strategy', 'web'],
  ...['execution', 'mode', 'reviewer', 'reviewers', 'consensus', 'verify', 'max_iterations', 'base', 'fail_on'],
  ...['timeout', 'step_timeout', 'require_changes', 'keep', 'rollback', 'git'],
];

export const TRUST_HINT = 'read the file, then pass --trust-file';

/** What a batch file is held to: the project's root, and the config that a task would run under. */
export interface Bounds {
  root: string;
  configFor(options: RunOptions): Promise<Config | undefined>;
}

export const boundsOf = (folder: string, flags: RunOptions, pool: Pool): Bounds => ({
  root: findProject(folder).root,
  // A task whose settings cannot be read fails on that, and spends nothing.
  configFor: ({ cwd = folder }) =>
    pool.settings({ ...flags, cwd }).then(
      ({ config }) => config,
      () => undefined,
    ),
});

async function objectionTo(name: string, value: unknown, options: RunOptions, bounds: Bounds): Promise<string | null> {
  if (HARMLESS.includes(name)) return null;
  if (name === 'cwd' || INPUT_FILES.includes(name)) {
    const { root } = bounds;
    const leaves = (path: unknown): boolean =>
      typeof path === 'string' &&
      !(existsSync(path) ? realPathInside(root, relative(root, path)) : isInside(path, root));
    return [value].flat().some(leaves) ? `${name} leads outside the project's files` : null;
  }
  if (name === 'budget' || name === 'max_tokens') {
    const key = name === 'budget' ? 'budget_usd' : name;
    const cap = (await bounds.configFor(options))?.execution[key];
    return cap !== undefined && Number(value) > cap ? `${name} is above execution.${key}` : null;
  }
  return value === false || (name === 'sandbox' && value === 'required') ? null : `${name} is set`;
}

/** The file may come with a stranger's pull request, so it gets no more say than a project's config. Paths are absolute. */
export async function firstObjection(options: RunOptions, bounds: Bounds): Promise<string | null> {
  for (const [name, value] of Object.entries(options)) {
    const objection = await objectionTo(name, value, options, bounds);
    if (objection) return objection;
  }
  return null;
}

/** Results that came with the repository would pass for work that was done. */
export async function refuseCommittedResults(dir: string, env: NodeJS.ProcessEnv): Promise<void> {
  if (!existsSync(`${dir}/${MANIFEST}`)) return;
  const { cwd, git } = findProject(dir);
  if (!git) return;
  const args = ['-c', 'core.fsmonitor=false', '-c', 'safe.directory=*', 'ls-files', '--', MANIFEST];
  if ((await runGit(args, { cwd, env: userGitEnv(env) })).length > 0)
    throw new SwitchError(
      'PROJECT_UNTRUSTED',
      `the results in ${dir} are tracked by git, so they may not be from a run of yours`,
      'give --out another folder, or pass --trust-file',
    );
}
