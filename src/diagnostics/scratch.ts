import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Surroundings } from '../steps/site.ts';
import { withScratchDir } from '../workspace/store.ts';

export type Scratch = Pick<Surroundings, 'scratchDir' | 'materialDir'>;

/** Folders like a run's, removed afterwards. A run's own would also make a cache in the user's home. */
export const withScratch = <Value>(env: NodeJS.ProcessEnv, use: (scratch: Scratch) => Promise<Value>): Promise<Value> =>
  withScratchDir(env, (dir) => {
    const scratchDir = realpathSync(dir);
    const materialDir = join(scratchDir, 'material');
    mkdirSync(materialDir);
    return use({ scratchDir, materialDir });
  });
