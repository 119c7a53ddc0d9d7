import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { SwitchError } from '../result/errors.ts';
import { type Limit, readWithin } from '../result/limits.ts';

export interface GitCall {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: Uint8Array | undefined;
  signal?: AbortSignal | undefined;
  /** Ends git with INPUT_TOO_LARGE once its output passes this limit. */
  bound?: { limit: Limit; what: string };
}

/** git ran and said no. */
export class GitFailure extends Error {}

/** Runs git and returns its output as bytes. Without execa, whose loading costs more than a run's git calls. */
export async function runGit(args: string[], { cwd, env, input, signal, bound }: GitCall): Promise<Buffer> {
  // Ctrl-C reaches the whole process group, and must not end the git that is saving the work.
  const child = spawn('git', args, { cwd, env, signal, detached: true });
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [exitCode]] = await Promise.all([
    bound
      ? readWithin(bound.limit, child.stdout, bound.what)
      : child.stdout.toArray().then((chunks) => Buffer.concat(chunks)),
    child.stderr.toArray(),
    once(child, 'close'),
  ]).catch((thrown) => {
    signal?.throwIfAborted();
    if (thrown.code !== 'ENOENT') throw thrown;
    throw new SwitchError('NOT_A_REPOSITORY', `git could not be started in ${cwd}`, 'install git and put it on PATH');
  });
  if (exitCode !== 0) throw new GitFailure(Buffer.concat(stderr).toString().trim() || `git ${args[0]} failed`);
  return stdout;
}

const CONFIG_VARIABLE = /^(PATH|HOME|XDG_CONFIG_HOME|SUDO_UID|GIT_CONFIG_\w+)$/;

/** What git needs to find the user's own config. GIT_DIR and its kin, as set inside a hook, stay out. */
export function userGitEnv(env: NodeJS.ProcessEnv): Record<string, string> {
  const kept = Object.entries(env).filter(([name, value]) => value !== undefined && CONFIG_VARIABLE.test(name));
  // A partial clone would otherwise fetch any object that it is asked about.
  return { ...Object.fromEntries(kept), LC_ALL: 'C', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };
}
