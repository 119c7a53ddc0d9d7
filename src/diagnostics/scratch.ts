import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { DirectoryResult } from 'tmp-promise';
import { messageOf, SwitchError } from '../result/errors.ts';
import type { Surroundings } from '../steps/site.ts';

export type Scratch = Pick<Surroundings, 'scratchDir' | 'materialDir'>;

async function makeFolderIn(tmpdir: string): Promise<DirectoryResult> {
  try {
    mkdirSync(tmpdir, { recursive: true });
    // Loading it already throws when TMPDIR is missing.
    const { dir: makeFolder } = await import('tmp-promise');
    return await makeFolder({ tmpdir, template: 'cli-switch.XXXXXX', unsafeCleanup: true });
  } catch (thrown) {
    const message = `cannot make a folder in ${tmpdir} (${messageOf(thrown).split(',')[0]})`;
    throw new SwitchError('NOT_READY', message, 'set TMPDIR to a folder that you can write');
  }
}

/** Folders like a run's, removed afterwards. A run's own would also make a cache in the user's home. */
export async function withScratch<Value>(
  env: NodeJS.ProcessEnv,
  use: (scratch: Scratch) => Promise<Value>,
): Promise<Value> {
  const { path, cleanup } = await makeFolderIn(env.TMPDIR || '/tmp');
  try {
    const scratchDir = realpathSync(path);
    const materialDir = join(scratchDir, 'material');
    mkdirSync(materialDir);
    return await use({ scratchDir, materialDir });
  } finally {
    await cleanup();
  }
}
