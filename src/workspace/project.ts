import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { SwitchError } from '../result/errors.ts';

export interface Project {
  cwd: string;
  /** The repository's root, or `cwd` outside one. */
  root: string;
  git: { dir: string; commonDir: string } | null;
}

function gitDirectoryAt(folder: string): Project['git'] {
  const entry = join(folder, '.git');
  const stats = statSync(entry, { throwIfNoEntry: false });
  if (!stats) return null;
  const dir = stats.isFile() ? resolve(folder, readFileSync(entry, 'utf8').replace('gitdir:', '').trim()) : entry;
  if (!existsSync(join(dir, 'HEAD'))) return null;
  const pointer = join(dir, 'commondir');
  const commonDir = existsSync(pointer) ? resolve(dir, readFileSync(pointer, 'utf8').trim()) : dir;
  return { dir: realpathSync(dir), commonDir: realpathSync(commonDir) };
}

/** The working directory first, up to the root. */
export function foldersOf({ cwd, root }: Pick<Project, 'cwd' | 'root'>): string[] {
  return cwd === root ? [cwd] : [cwd, ...foldersOf({ cwd: dirname(cwd), root })];
}

/** Starts no git process, so that a dry run stays quick. */
export function findProject(folder: string): Project {
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new SwitchError('USAGE', `${folder} is not a folder`, 'give --cwd an existing folder');
  const cwd = realpathSync(folder);
  for (let root = cwd; ; root = dirname(root)) {
    const git = gitDirectoryAt(root);
    if (git) return { cwd, root, git };
    if (root === dirname(root)) return { cwd, root: cwd, git: null };
  }
}
