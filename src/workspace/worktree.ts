import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../result/errors.ts';
import type { Baseline } from './first-snapshot.ts';
import { runGit, userGitEnv } from './git.ts';
import { findCommit, repositoryGit, requireRepository } from './history.ts';
import { isCovered, joinRecords, type RawPath, splitRecords, toText } from './paths.ts';
import { readStatus, stage } from './scan.ts';
import { copyIndex, createStore, type Store, storeAt } from './store.ts';
import { emptyTree, writeTree } from './trees.ts';
import type { WorkspaceRequest } from './workspace.ts';

/** What a run's branch grows from. */
export interface BranchBase {
  /** Follows the checkout, converting files as the user's git would for a commit. */
  store: Store;
  source: Baseline;
  head: string | null;
  /** The start with its uncommitted files, if it had any. */
  dirtyTree: string | null;
  cleanTree: string;
}

const ADD_ATTEMPTS = 8;

/** Registers an empty, detached worktree at `root`, and records the start as it would be committed. */
export async function addWorktree(request: WorkspaceRequest, source: Baseline, root: string): Promise<BranchBase> {
  const { project, env } = request;
  const store = createStore({ ...request, settings: source.settings, content: 'converted' });
  copyIndex(requireRepository(project, 'the worktree workspace').dir, store.dir);
  const [head, { changed }] = await Promise.all([findCommit(project, 'HEAD', env), readStatus(store)]);
  const ignored = new Set(source.ignored);
  await stageCommittable(
    store,
    source,
    changed.filter((path) => !isCovered(path, ignored)),
  );
  const tree = await writeTree(store);
  const cleanTree = await (head ? store.id(['rev-parse', `${head}^{tree}`]) : emptyTree(store));
  const base = {
    store: storeAt(store.dir, root, env),
    source,
    head,
    cleanTree,
    dirtyTree: tree === cleanTree ? null : tree,
  };

  // A worktree needs a commit to stand on.
  const commit =
    head ??
    (await publish(request, store, await commitTree(request, { ...base, store }, cleanTree, null, 'Start'), null));
  for (let attempt = 1; ; attempt++) {
    try {
      await repositoryGit(project.root, env, ['worktree', 'add', '--detach', '--no-checkout', root, commit]);
      return base;
    } catch (error) {
      // git reads every other worktree's files first, and fails on one that is half made or half removed.
      if (attempt === ADD_ATTEMPTS) throw error;
      await setTimeout(Math.random() * 20 * attempt);
    }
  }
}

/** Commits these paths of the checkout on the run's branch. Returns the branch, or null if nothing can be committed. */
export async function commitOnBranch(
  request: WorkspaceRequest,
  base: BranchBase,
  paths: RawPath[],
  message: string,
): Promise<string | null> {
  const { store, head, dirtyTree } = base;
  const branch = `cli-switch/${request.runId}`;
  // Drops the user's assume-unchanged and skip-worktree flags, which would hide an edit.
  await store.git(['read-tree', dirtyTree ?? base.cleanTree]);
  const leftOut = await stageCommittable(store, base.source, paths);
  if (leftOut.length > 0) {
    const names = leftOut.map(toText).join(', ');
    request.warn(
      'BRANCH_INCOMPLETE',
      `only the patch has the changes inside submodules and to files that need a git filter: ${names}`,
    );
  }
  const tree = await writeTree(store);
  if (tree === (dirtyTree ?? base.cleanTree)) return null;
  const parent = dirtyTree
    ? await commitTree(request, base, dirtyTree, head, 'cli-switch: snapshot of uncommitted files')
    : head;
  const commit = await publish(request, store, await commitTree(request, base, tree, parent, message), head);
  try {
    // The empty old value keeps an existing branch from being overwritten.
    await repositoryGit(request.project.root, request.env, [
      'update-ref',
      '-m',
      'cli-switch',
      `refs/heads/${branch}`,
      commit,
      '',
    ]);
  } catch (error) {
    request.warn(
      'BRANCH_NOT_CREATED',
      `the change is in the patch and in commit ${commit}: ${messageOf(error).trim()}`,
    );
    return null;
  }
  if (dirtyTree) {
    request.warn(
      'BRANCH_HAS_UNCOMMITTED_FILES',
      `${branch} starts with a snapshot of your uncommitted files; pushing it would publish them`,
    );
  }
  return branch;
}

/** Stages what can be, and returns the rest. Without its filter, a file would be committed unencrypted or outside LFS. */
async function stageCommittable(store: Store, { settings, nested }: Baseline, paths: RawPath[]): Promise<RawPath[]> {
  const excluded = new Set(nested);
  if (paths.length > 0 && [...settings.config.keys()].some((key) => key.startsWith('filter.'))) {
    const fields = splitRecords(
      await store.git(['check-attr', '-z', '--stdin', 'filter'], { input: joinRecords(paths) }),
    );
    for (const [at, path] of paths.entries()) {
      if (['clean', 'process'].some((key) => settings.config.has(`filter.${fields[at * 3 + 2]}.${key}`)))
        excluded.add(path);
    }
  }
  await stage(
    store,
    paths.filter((path) => !isCovered(path, excluded)),
  );
  return paths.filter((path) => isCovered(path, excluded));
}

function commitTree(
  { env }: WorkspaceRequest,
  { store, source }: BranchBase,
  tree: string,
  parent: string | null,
  message: string,
): Promise<string> {
  const name = source.settings.config.get('user.name') || 'cli-switch';
  const email = source.settings.config.get('user.email') || 'cli-switch@localhost';
  const identity = {
    GIT_AUTHOR_NAME: env.GIT_AUTHOR_NAME || name,
    GIT_AUTHOR_EMAIL: env.GIT_AUTHOR_EMAIL || email,
    GIT_COMMITTER_NAME: env.GIT_COMMITTER_NAME || name,
    GIT_COMMITTER_EMAIL: env.GIT_COMMITTER_EMAIL || email,
  };
  return store.id(['commit-tree', tree, ...(parent ? ['-p', parent] : [])], {
    env: identity,
    input: Buffer.from(`${message.trimEnd()}\n`),
  });
}

/** Moves a commit's new objects from the store into the user's repository. */
async function publish(
  { project, env }: WorkspaceRequest,
  store: Store,
  commit: string,
  known: string | null,
): Promise<string> {
  const range = Buffer.from(known ? `${commit}\n^${known}\n` : `${commit}\n`);
  const input = await store.git(['pack-objects', '--revs', '--local', '--stdout', '--quiet'], { input: range });
  await runGit(['unpack-objects', '-q'], { cwd: project.root, env: userGitEnv(env), input });
  return commit;
}
