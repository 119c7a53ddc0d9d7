import {
  chmodSync,
  constants,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { onDisk, parentOf, type RawPath, statOf } from './paths.ts';

type Original = { mode: number; symlink: boolean; content: Buffer } | null;

export const isFile = (root: string, path: RawPath): boolean => statOf(onDisk(root, path))?.isDirectory() === false;

export interface Backup {
  putBack(): void;
  /** git writes each file anew with default permissions, which would open a private one to everybody. */
  keepPermissions(): void;
}

/** Holds these files in memory. */
export function backUp(root: string, paths: RawPath[]): Backup {
  const originals = new Map(paths.map((path) => [path, readFile(root, path)]));
  const newFolders = paths.flatMap((path) => missingFolders(root, path));
  return {
    putBack: () => putBack(root, originals, newFolders),
    keepPermissions() {
      for (const [path, original] of originals) {
        const now = statOf(onDisk(root, path));
        if (!original || original.symlink || !now?.isFile()) continue;
        const executable = now.mode & constants.S_IXUSR;
        if (executable === (original.mode & constants.S_IXUSR)) chmodSync(onDisk(root, path), original.mode);
      }
    },
  };
}

function readFile(root: string, path: RawPath): Original {
  const file = onDisk(root, path);
  const stats = statOf(file);
  if (stats?.isSymbolicLink()) return { mode: stats.mode, symlink: true, content: readlinkSync(file, 'buffer') };
  return stats?.isFile() ? { mode: stats.mode, symlink: false, content: readFileSync(file) } : null;
}

function missingFolders(root: string, path: RawPath): RawPath[] {
  const folder = parentOf(path);
  return folder === '' || statOf(onDisk(root, folder))?.isDirectory() ? [] : [folder, ...missingFolders(root, folder)];
}

function putBack(root: string, originals: Map<RawPath, Original>, newFolders: RawPath[]): void {
  const touched = [...originals].filter(([path, original]) => !isDeepStrictEqual(readFile(root, path), original));
  for (const [path] of touched) if (isFile(root, path)) rmSync(onDisk(root, path));
  for (const folder of newFolders.sort().reverse()) {
    if (statOf(onDisk(root, folder))?.isDirectory()) rmdirSync(onDisk(root, folder));
  }
  for (const [path, original] of touched) {
    if (!original) continue;
    const file = onDisk(root, path);
    mkdirSync(onDisk(root, parentOf(path)), { recursive: true });
    if (original.symlink) {
      symlinkSync(original.content, file);
    } else {
      writeFileSync(file, original.content);
      chmodSync(file, original.mode);
    }
  }
}
