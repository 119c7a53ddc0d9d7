import { requireCommit, requireRepository } from './history.ts';
import type { Project } from './project.ts';
import { readSettings } from './settings.ts';
import { createStore, withScratchDir } from './store.ts';
import { readBlobs } from './trees.ts';

// Symlinks and submodules have no content of their own.
const REGULAR_FILE = /(?:^|\0)100\d+ blob (\w+)\t([^\0]+)/g;

/** The files at or below `paths` in a commit. Paths, asked and returned, are relative to the project's root. */
export async function readCommittedFiles(
  project: Project,
  ref: string,
  paths: string[],
  env: NodeJS.ProcessEnv,
): Promise<Map<string, Buffer>> {
  requireRepository(project, '--project-ref');
  const settings = await readSettings(project, env);
  const commit = await requireCommit(project, ref, env);
  if (paths.length === 0) return new Map();
  return withScratchDir(env, async (scratchDir) => {
    const store = createStore({ project, settings, scratchDir, env, content: 'raw' });
    const listing = await store.git(['ls-tree', '-r', '-z', commit, '--', ...paths]);
    const files = [...listing.toString().matchAll(REGULAR_FILE)].map(([, id = '', path = '']) => ({ id, path }));
    const blobs = await readBlobs(
      store,
      files.map(({ id }) => id),
    );
    return new Map(files.map(({ id, path }) => [path, blobs.get(id) as Buffer]));
  });
}
