import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { RunOptions } from '../../generated/types.ts';
import { attempt } from '../history/folders.ts';
import { LIMITS } from '../result/limits.ts';
import { isRecord } from '../validation/conform.ts';
import { shortHash } from '../workspace/claim.ts';
import { INPUT_FILES } from './trust.ts';

// Raising a limit to finish the rest must not redo what is done.
const NOT_THE_WORK = [
  'timeout',
  'step_timeout',
  'budget',
  'max_tokens',
  'max_iterations',
  'keep',
  'sandbox',
  'trust_project',
  'events',
];
const PLACES = ['cwd', 'config', 'patch_file'];

const inKeyOrder = (_key: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

function digestOfFile(path: string): string {
  const stats = statSync(path);
  // Reading a pipe here would leave nothing for the task.
  if (!stats.isFile() || stats.size > LIMITS.batch) return path;
  return createHash('sha256').update(readFileSync(path)).digest('hex');
}

/** Tells whether a task still asks for the same work, also on a machine where the checkout lies elsewhere. */
export function fingerprinter(baseDir: string): (options: RunOptions) => string {
  const digests = new Map<string, string>();
  function contentOf(given: unknown): unknown {
    if (Array.isArray(given)) return given.map(contentOf);
    if (typeof given !== 'string') return given;
    if (!digests.has(given)) digests.set(given, attempt(() => digestOfFile(resolve(baseDir, given))) ?? given);
    return digests.get(given);
  }
  function meaningOf(name: string, value: unknown): unknown {
    if (NOT_THE_WORK.includes(name)) return undefined;
    if (PLACES.includes(name)) return relative(baseDir, resolve(baseDir, String(value)));
    return INPUT_FILES.includes(name) ? contentOf(value) : value;
  }
  return (options) => {
    const work = Object.entries(options).map(([name, value]) => [name, meaningOf(name, value)]);
    return shortHash(JSON.stringify(Object.fromEntries(work), inKeyOrder));
  };
}
