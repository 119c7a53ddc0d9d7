import { findCommit, requireMergeBase, requireRepository } from './history.ts';
import { onDisk, statOf } from './paths.ts';
import type { Project } from './project.ts';
import { readStatus, stage, updateIndex } from './scan.ts';
import { readSettings } from './settings.ts';
import { copyIndex, createStore } from './store.ts';
import { diffText, emptyTree, writeTree } from './trees.ts';

/** The working tree, untracked files included, against the merge-base with `base`, or against HEAD. */
export async function reviewDiff(
  project: Project,
  base: string | null,
  context: { env: NodeJS.ProcessEnv; scratchDir: string },
): Promise<string> {
  const git = requireRepository(project, 'a review of changes');
  const settings = await readSettings(project, context.env);
  const commit = await (base === null
    ? findCommit(project, 'HEAD', context.env)
    : requireMergeBase(project, base, context.env));
  const store = createStore({ ...context, project, settings, content: 'converted' });
  copyIndex(git.dir, store.dir);
  const { changed } = await readStatus(store, 'dirty');
  const submodules = changed.filter((path) => statOf(onDisk(store.root, `${path}/.git`)));
  await stage(
    store,
    changed.filter((path) => !submodules.includes(path)),
  );
  await updateIndex(store, ['--add', '--replace', '--stdin'], submodules);
  return diffText(store, commit ?? (await emptyTree(store)), await writeTree(store));
}
