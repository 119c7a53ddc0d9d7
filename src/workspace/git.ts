import { execa } from 'execa';
import { SwitchError } from '../result/errors.ts';

export interface GitCall {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: Uint8Array | undefined;
  signal?: AbortSignal | undefined;
}

/** git ran and said no. */
export class GitFailure extends Error {}

/** Runs git and returns its output as bytes. */
export async function runGit(args: string[], { cwd, env, input, signal }: GitCall): Promise<Buffer> {
  const result = await execa('git', args, {
    cwd,
    env,
    extendEnv: false,
    ...(input ? { input } : { stdin: 'ignore' }),
    ...(signal && { cancelSignal: signal }),
    encoding: 'buffer',
    stripFinalNewline: false,
    maxBuffer: Number.POSITIVE_INFINITY,
    reject: false,
    // Ctrl-C reaches the whole process group, and must not end the git that is saving the work.
    detached: true,
  });
  signal?.throwIfAborted();
  if (result.code === 'ENOENT') {
    throw new SwitchError('NOT_A_REPOSITORY', `git could not be started in ${cwd}`, 'install git and put it on PATH');
  }
  if (result.failed)
    throw new GitFailure(
      Buffer.from(result.stderr ?? '')
        .toString()
        .trim() || result.shortMessage,
    );
  return Buffer.from(result.stdout.buffer, result.stdout.byteOffset, result.stdout.byteLength);
}

const CONFIG_VARIABLE = /^(PATH|HOME|XDG_CONFIG_HOME|SUDO_UID|GIT_CONFIG_\w+)$/;

/** What git needs to find the user's own config. GIT_DIR and its kin, as set inside a hook, stay out. */
export function userGitEnv(env: NodeJS.ProcessEnv): Record<string, string> {
  const kept = Object.entries(env).filter(([name, value]) => value !== undefined && CONFIG_VARIABLE.test(name));
  // A partial clone would otherwise fetch any object that it is asked about.
  return { ...Object.fromEntries(kept), LC_ALL: 'C', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };
}
