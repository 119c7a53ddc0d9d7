import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { relative } from 'node:path';
import { GitFailure } from './git.ts';
import { findCommit, requireMergeBase, requireRepository } from './history.ts';
import { gitDirsAt, submoduleFolders } from './nested.ts';
import { onDisk, type RawPath, statOf } from './paths.ts';
import type { Project } from './project.ts';
import { readStatus, stage, updateIndex } from './scan.ts';
import { readSettings } from './settings.ts';
import { copyIndex, createStore, type Store } from './store.ts';
import { diffText, emptyTree, writeTree } from './trees.ts';

interface Context {
  env: NodeJS.ProcessEnv;
  scratchDir: string;
}

/** The working tree, untracked files and submodules included, against the merge-base with `base`, or against HEAD. */
export async function reviewDiff(project: Project, base: string | null, context: Context): Promise<string> {
  let diff = await diffOf(project, base, context, '');
  for (const root of submoduleFolders(project.root)) {
    const git = gitDirsAt(root);
    if (git) diff += await diffOf({ root, cwd: root, git }, null, context, `${relative(project.root, root)}/`);
  }
  return diff;
}

async function diffOf(project: Project, base: string | null, context: Context, prefix: string): Promise<string> {
  const git = requireRepository(project, 'a review of changes');
  const settings = await readSettings(project, context.env);
  const commit = await (base === null
    ? findCommit(project, 'HEAD', context.env)
    : requireMergeBase(project, base, context.env));
  const store = createStore({ ...context, project, settings, content: 'converted' });
  copyIndex(git.dir, store.dir);
  const { changed } = await readStatus(store, 'dirty');
  const submodules = changed.filter((path) => statOf(onDisk(store.root, `${path}/.git`)));
  const unchanged = await unchangedLfsFiles(store, new Set(changed));
  await stage(
    store,
    changed.filter((path) => !submodules.includes(path) && !unchanged.has(path)),
  );
  await updateIndex(store, ['--add', '--replace', '--stdin'], submodules);
  return diffText(store, commit ?? (await emptyTree(store)), await writeTree(store), prefix);
}

/** Without the filter, git takes every LFS file that it reads again, as after a fresh clone, for changed. */
async function unchangedLfsFiles(store: Store, changed: Set<RawPath>): Promise<Set<RawPath>> {
  const unchanged = new Set<RawPath>();
  if (changed.size === 0) return unchanged;
  const pointers = await store
    .git(['grep', '--cached', '-z', '--text', '^oid sha256:', '--', ':(attr:filter=lfs)'])
    .catch((thrown) => (thrown instanceof GitFailure ? '' : Promise.reject(thrown)));
  for (const [, path = '', id] of pointers.toString('latin1').matchAll(/([^\0\n]+)\0oid sha256:(\w+)/g)) {
    const file = onDisk(store.root, path);
    if (!changed.has(path) || !statOf(file)?.isFile()) continue;
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(file)) hash.update(chunk);
    if (hash.digest('hex') === id) unchanged.add(path);
  }
  return unchanged;
}
