import { existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isInside } from '../process/executables.ts';
import { copyGitDir, objectDirsOf } from './git-dir.ts';
import { type GitDirs, gitDirsAt, nestedRepositories, type Repository, submoduleFolders } from './nested.ts';
import { listOptional, statOf } from './paths.ts';

/** One mount for the sandbox. A null source is an empty tmpfs that hides the target. */
export interface Mount {
  source: string | null;
  target: string;
  writable: boolean;
}

export interface ViewRequest {
  /** The workspace's root, and the repositories in it, which get throwaway git directories. */
  root: string;
  shown: Repository[];
  /** The repositories that the workspace was copied from. */
  hidden: Repository[];
  env: NodeJS.ProcessEnv;
}

/** The repository at `root`, if any, and those inside it. */
export function repositoriesIn(root: string): Repository[] {
  const git = gitDirsAt(root);
  return [...(git ? [{ root, git }] : []), ...nestedRepositories(root)];
}

const mask = (target: string): Mount => ({ source: null, target, writable: false });
const readOnly = (source: string, target: string): Mount => ({ source, target, writable: false });

/**
 * Builds throwaway git directories in `dir` and returns the mounts that put them in place of the real ones.
 * Guarding only hooks and config would not do: a planted `commondir` also makes a later git run a program.
 */
export function buildGitView(dir: string, { root, shown, hidden, env }: ViewRequest): Mount[] {
  if (shown.length === 0) return [];
  const empty = join(dir, 'empty');
  writeFileSync(empty, '');
  const realDirs = [...shown, ...hidden]
    .flatMap(({ git }) => [git.commonDir, git.dir])
    .filter(statOf)
    .map((path) => realpathSync.native(path));
  const outermost = [...new Set(realDirs)].filter(
    (path, _, all) => !all.some((other) => other !== path && isInside(path, other)),
  );
  const replaced = shown.map((repository) => join(realpathSync.native(repository.root), '.git'));
  const masks = outermost
    .filter((path) => !replaced.includes(path))
    // Worktrees of a bare repository often lie inside it, where a mask would hide them too.
    .map((path) => (isInside(realpathSync.native(root), path) ? readOnly(empty, join(path, 'config')) : mask(path)));
  // A `.git` planted in the folder of a submodule that is not checked out would be run by the user's `git status`.
  const unfilled = submoduleFolders(root).filter((folder) => listOptional(folder).length === 0);
  const own = shown.filter((repository) => repository.root === root);
  const reach = [root, ...own.flatMap(({ git }) => [git.commonDir, ...objectDirsOf(join(git.commonDir, 'objects'))])];
  const views = shown.flatMap((repository, at) =>
    own.includes(repository) || staysWithin(repository.git, reach)
      ? viewOf(repository, join(dir, String(at)), env)
      : cover(repository),
  );
  return [...masks, ...views, ...unfilled.map((folder) => readOnly(folder, folder))];
}

/** An agent can leave a nested repository whose links and alternates would pull any folder into the next view. */
function staysWithin({ dir, commonDir }: GitDirs, reach: string[]): boolean {
  const isPlain = (path: string): boolean => Boolean(statOf(path)?.isFile() || statOf(path)?.isDirectory());
  const folders = [...new Set([dir, commonDir])].flatMap((folder) => [
    folder,
    join(folder, 'info'),
    join(folder, 'objects/info'),
  ]);
  if (!folders.every((folder) => listOptional(folder).every((name) => name === 'hooks' || isPlain(join(folder, name)))))
    return false;
  return [dir, commonDir, ...objectDirsOf(join(commonDir, 'objects'))].every(
    (path) =>
      existsSync(path) && reach.some((folder) => isInside(realpathSync.native(path), realpathSync.native(folder))),
  );
}

function cover({ root }: Repository): Mount[] {
  const entry = join(root, '.git');
  return [statOf(entry)?.isFile() ? readOnly(entry, entry) : mask(entry)];
}

function viewOf({ root, git }: Repository, dir: string, env: NodeJS.ProcessEnv): Mount[] {
  const view = join(dir, 'git');
  const lent = objectDirsOf(join(git.commonDir, 'objects')).map((source, at) =>
    readOnly(source, join(dir, `objects-${at}`)),
  );
  copyGitDir(
    git,
    view,
    lent.map(({ target }) => target),
    env,
  );
  const objects = lent.flatMap((mount) => {
    mkdirSync(mount.target);
    // Its own alternates name paths that the sandbox hides, and git would complain of each.
    return statOf(`${mount.source}/info/alternates`) ? [mount, mask(join(mount.target, 'info'))] : [mount];
  });
  const entry = join(root, '.git');
  if (!statSync(entry).isFile())
    return [...objects, { source: view, target: realpathSync.native(entry), writable: true }];
  const pointer = join(dir, 'pointer');
  writeFileSync(pointer, `gitdir: ${view}\n`);
  return [...objects, { source: view, target: view, writable: true }, readOnly(pointer, entry)];
}
