import { SwitchError } from '../result/errors.ts';
import { userGitEnv } from './git.ts';
import { readOptional } from './paths.ts';
import type { Project } from './project.ts';

/** Runs a command about refs, commits or worktrees in the user's repository. None of them reads a working file. */
export async function repositoryGit(root: string, env: NodeJS.ProcessEnv, args: string[]): Promise<string> {
  const { simpleGit } = await import('simple-git');
  const userEnv = userGitEnv(env);
  const git = simpleGit({
    baseDir: root,
    config: ['core.hooksPath=/dev/null', 'core.fsmonitor=false'],
    // The variables are the user's own, and `safe.directory` often arrives in them.
    allowEnvironment: Object.keys(userEnv),
    allowConfig: ['*'],
    unsafe: { allowUnsafeConfigEnvCount: true },
    // By default, a failure that prints nothing counts as success.
    errors: (error, { exitCode }) =>
      error ?? (exitCode === 0 ? undefined : new Error(`git ${args[0]} exited with ${exitCode}`)),
  });
  return (await git.env(userEnv).raw(args)).trim();
}

export function requireRepository(project: Project, purpose: string): NonNullable<Project['git']> {
  if (project.git) return project.git;
  throw new SwitchError(
    'NOT_A_REPOSITORY',
    `${purpose} needs a git repository, and ${project.root} is not in one`,
    'run git init, or name the project with --cwd',
  );
}

export function findCommit(project: Project, ref: string, env: NodeJS.ProcessEnv): Promise<string | null> {
  const args = ['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`];
  return repositoryGit(project.root, env, args).catch(() => null);
}

export async function requireCommit(project: Project, ref: string, env: NodeJS.ProcessEnv): Promise<string> {
  const commit = await findCommit(project, ref, env);
  if (commit) return commit;
  throw new SwitchError(
    'USAGE',
    `${ref} is not a commit in this clone`,
    `check the name, or fetch it: ${fetchCommand(project, ref)}`,
  );
}

export async function requireMergeBase(project: Project, ref: string, env: NodeJS.ProcessEnv): Promise<string> {
  // A CI checkout has no local branches.
  const commit =
    (await findCommit(project, ref, env)) ??
    (await findCommit(project, `refs/remotes/origin/${ref}`, env)) ??
    (await requireCommit(project, ref, env));
  return repositoryGit(project.root, env, ['merge-base', commit, 'HEAD']).catch(async () => {
    // A clone of depth 1 hides the parents of HEAD, such as a pull request's base, but the commit still names them.
    const head = await repositoryGit(project.root, env, ['cat-file', 'commit', 'HEAD']).catch(() => '');
    if (head.split('\n\n')[0]?.includes(`\nparent ${commit}`)) return commit;
    const hint = isShallow(project)
      ? `fetch the history: ${fetchCommand(project, ref)}`
      : 'name a base that this branch grew from';
    throw new SwitchError('USAGE', `${ref} and HEAD have no common ancestor in this clone`, hint);
  });
}

const isShallow = ({ git }: Project): boolean => git !== null && readOptional(`${git.commonDir}/shallow`) !== '';

function fetchCommand(project: Project, ref: string): string {
  const fetch = `git fetch${isShallow(project) ? ' --unshallow' : ''} origin`;
  const name = ref.replace(/[~^].*/, '');
  if (name === 'HEAD') return fetch;
  if (/^[\da-f]{7,}$/.test(name)) return `${fetch} ${name}`;
  // A single-branch clone stores a fetched branch only where it is told to.
  const branch = /^(?:refs\/remotes\/)?origin\/(.+)/.exec(name)?.[1];
  return branch ? `${fetch} ${branch}:refs/remotes/origin/${branch}` : `${fetch} ${name}:${name}`;
}
