import {
  chmodSync,
  constants,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { restoreModes } from './modes.ts';
import { folderCheck, isCovered, onDisk, parentOf, type RawPath, statOf, succeeds, walk } from './paths.ts';

type Original = { mode: number; symlink: boolean; content: Buffer } | null;

/** The files that a patch names and the folders around them, held in memory. */
export interface Backup {
  root: string;
  files: Map<RawPath, Original>;
  /** The mode of each folder above or below those paths, parents first; null where there is none yet. */
  folders: Map<RawPath, number | null>;
}

export async function backUp(root: string, paths: RawPath[]): Promise<Backup> {
  const folders: Backup['folders'] = new Map();
  const note = (path: RawPath): boolean => {
    if (path === '' || folders.has(path)) return folders.get(path) !== null;
    const stats = note(parentOf(path)) ? statOf(onDisk(root, path)) : undefined;
    folders.set(path, stats?.isDirectory() ? stats.mode : null);
    return stats?.isDirectory() === true;
  };
  for (const path of paths) if (note(path)) await walk(root, path, note);
  const reachable = (path: RawPath): boolean => folders.get(parentOf(path)) !== null;
  return {
    root,
    folders,
    files: new Map(paths.map((path) => [path, reachable(path) ? readOriginal(root, path) : null])),
  };
}

/** git does not put a file in the place of a folder that has empty folders in it. */
export function clearEmptyFolders({ root, files, folders }: Backup): void {
  const paths = new Set(files.keys());
  for (const [folder, mode] of [...folders].reverse()) {
    if (mode !== null && isCovered(folder, paths)) succeeds(() => rmdirSync(onDisk(root, folder)));
  }
}

export function putBack({ root, files, folders }: Backup): void {
  const isRealFolder = folderCheck(root);
  const current = (path: RawPath): Original => (isRealFolder(parentOf(path)) ? readOriginal(root, path) : null);
  const touched = [...files].filter(([path, original]) => !isDeepStrictEqual(current(path), original));
  const written = touched.filter(([path]) => current(path));
  const made = [...folders].filter(([folder, mode]) => mode === null && isRealFolder(folder)).reverse();
  for (const [path] of written) rmSync(onDisk(root, path));
  for (const [folder] of made) succeeds(() => rmdirSync(onDisk(root, folder)));
  restoreModes(
    root,
    new Map([...folders].flatMap(([folder, mode]) => (mode === null ? [] : [[folder, mode]]))),
    new Set(),
  );
  for (const [path, original] of touched) {
    const file = onDisk(root, path);
    if (original?.symlink) {
      symlinkSync(original.content, file);
    } else if (original) {
      writeFileSync(file, original.content);
      chmodSync(file, original.mode);
    }
  }
}

/** git writes each file anew with default permissions, which would open a private one to everybody. */
export function keepPermissions({ root, files }: Backup): void {
  const isRealFolder = folderCheck(root);
  for (const [path, original] of files) {
    const now = isRealFolder(parentOf(path)) ? statOf(onDisk(root, path)) : undefined;
    if (!original || original.symlink || !now?.isFile()) continue;
    const executable = now.mode & constants.S_IXUSR;
    if (executable === (original.mode & constants.S_IXUSR)) chmodSync(onDisk(root, path), original.mode);
  }
}

export function readOriginal(root: string, path: RawPath): Original {
  const file = onDisk(root, path);
  const stats = statOf(file);
  if (stats?.isSymbolicLink()) return { mode: stats.mode, symlink: true, content: readlinkSync(file, 'buffer') };
  return stats?.isFile() ? { mode: stats.mode, symlink: false, content: readFileSync(file) } : null;
}
