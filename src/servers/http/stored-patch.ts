import { readFile, stat } from 'node:fs/promises';
import { type FoundRun, patchOf } from '../../history/stored-run.ts';
import { patchRejection } from '../../result/envelope.ts';
import { ApiError } from './api-error.ts';

const LARGEST_SHOWN = 32 * 1024 * 1024;

export async function patchText(run: FoundRun): Promise<string> {
  const file = patchOf(run);

  // The secret that it may hold is known to the run that found it, not to this server.
  if (patchRejection(run.result))
    throw new ApiError(403, 'PATCH_REJECTED', `a rejected patch may hold a secret, so it is only in ${file}`);
  const stats = await stat(file).catch(() => null);
  if (!stats) throw new ApiError(404, 'not_found', 'this run has no stored patch');
  if (stats.size > LARGEST_SHOWN)
    throw new ApiError(413, 'INPUT_TOO_LARGE', `the patch is too large to show; it is ${file}`);
  return readFile(file, 'utf8');
}
