import { readdirSync, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { isInside } from '../process/executables.ts';
import { DEPENDENCY_NAMES } from './dependencies.ts';
import { readConfigFile } from './git-config.ts';
import { readOptional, statOf } from './paths.ts';
import type { Project } from './project.ts';

export type GitDirs = NonNullable<Project['git']>;

export interface Repository {
  root: string;
  git: GitDirs;
}

// The search is on the way to starting an agent, so it covers only the top of a large tree.
const MAX_FOLDERS_SEARCHED = 200;

/** The git directories of a repository whose root is exactly this folder. */
export function gitDirsAt(root: string): GitDirs | null {
  const entry = join(root, '.git');
  const stats = statOf(entry);
  if (!stats) return null;
  const pointer = stats.isFile() ? /^gitdir: (.*)/.exec(readOptional(entry))?.[1] : undefined;
  const dir = pointer ? resolve(root, pointer) : entry;
  if (!statOf(join(dir, 'HEAD'))) return null;
  return { dir, commonDir: resolve(dir, readOptional(join(dir, 'commondir')).trim()) };
}

/** Submodules at any depth, and other repositories near the top of the tree; parents first. */
export function nestedRepositories(root: string): Repository[] {
  const folders = [root];
  const candidates = new Set(submoduleFolders(root));
  for (let at = 0; at < Math.min(folders.length, MAX_FOLDERS_SEARCHED); at++) {
    const folder = folders[at] ?? root;
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (entry.name === '.git') candidates.add(folder);
        else if (entry.isDirectory() && !DEPENDENCY_NAMES.has(entry.name)) folders.push(join(folder, entry.name));
      }
    } catch {
      // What we cannot list, the agent cannot either.
    }
  }
  candidates.delete(root);
  return [...candidates].sort().flatMap((folder) => {
    const git = statOf(join(folder, '.git'))?.isSymbolicLink() ? null : gitDirsAt(folder);
    return git ? [{ root: folder, git }] : [];
  });
}

/** Where `.gitmodules` puts submodules, filled or not. */
export function submoduleFolders(root: string): string[] {
  const file = join(root, '.gitmodules');
  if (!statOf(file)?.isFile()) return [];
  return readConfigFile(file, null)
    .filter(([key]) => key.endsWith('.path'))
    .map(([, path]) => resolve(root, path))
    .filter((folder) => folder !== root && isInside(folder, root) && statOf(folder)?.isDirectory())
    .filter((folder) => realpathSync(folder) === join(realpathSync(root), relative(root, folder)))
    .flatMap((folder) => [folder, ...submoduleFolders(folder)]);
}
