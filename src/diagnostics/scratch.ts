import { accessSync, constants, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { makeInTempFolder } from '../process/temp-folder.ts';
import type { Surroundings } from '../steps/site.ts';

export type Scratch = Pick<Surroundings, 'scratchDir' | 'materialDir'>;

/** Folders like a run's, removed afterwards. A run's own would also make a cache in the user's home. */
export async function withScratch<Value>(
  env: NodeJS.ProcessEnv,
  use: (scratch: Scratch) => Promise<Value>,
): Promise<Value> {
  const tmpdir = makeInTempFolder(env, (tmp) => {
    accessSync(tmp, constants.W_OK);
    return tmp;
  });
  // Only now, since loading it throws when TMPDIR is missing.
  const { dir: makeFolder } = await import('tmp-promise');
  const { path, cleanup } = await makeFolder({ tmpdir, template: 'cli-switch.XXXXXX', unsafeCleanup: true });
  try {
    const scratchDir = realpathSync(path);
    const materialDir = join(scratchDir, 'material');
    mkdirSync(materialDir);
    return await use({ scratchDir, materialDir });
  } finally {
    await cleanup();
  }
}
