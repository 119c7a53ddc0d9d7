import type { RunOptions } from '../../generated/types.ts';
import { SwitchError } from '../result/errors.ts';
import { readRequest } from '../run/request.ts';
import { Pool, type PoolOptions } from './pool.ts';

const MOST_AT_ONCE = 64;

export function countFromFlag(flag: string, typed: string, most: number): number {
  const count = Number(typed);
  if (Number.isInteger(count) && count >= 1 && count <= most) return count;
  throw new SwitchError('USAGE', `${flag} cannot be "${typed}"`, `give a whole number from 1 to ${most}`);
}

/** The pool that a command's flags ask for, and the options that they leave for each run. */
export function poolFromFlags(
  flags: RunOptions,
  typedConcurrency: string,
  { cwd, env, signal }: Pick<PoolOptions, 'cwd' | 'env' | 'signal'>,
): { pool: Pool; options: RunOptions } {
  const concurrency = countFromFlag('--concurrency', typedConcurrency, MOST_AT_ONCE);
  const { budget: dollars, max_tokens: tokens, ...options } = readRequest({ ...flags, env, base_dir: cwd }).options;
  return { pool: new Pool({ cwd, env, signal, concurrency, caps: { dollars, tokens } }), options };
}
