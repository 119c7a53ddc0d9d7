import { chmodSync, constants, mkdirSync, rmdirSync } from 'node:fs';
import { nameOf, onDisk, parentOf, type RawPath, statOf, succeeds, walk } from './paths.ts';

const { S_IFMT, S_IFDIR } = constants;

const isFolder = (mode = 0): boolean => (mode & S_IFMT) === S_IFDIR;

/** What a git tree does not hold: folders, and permissions beyond the executable bit. */
export async function recordModes(root: string, ignored: ReadonlySet<RawPath>): Promise<Map<RawPath, number>> {
  const modes = new Map<RawPath, number>();
  await walk(root, '', (path, stats) => {
    if (nameOf(path) === '.git' || ignored.has(path)) return false;
    if (stats.isFile() || stats.isDirectory()) modes.set(path, stats.mode);
    return true;
  });
  return modes;
}

/** Removes the folders that were not recorded and hold nothing. */
export async function removeNewFolders(
  root: string,
  modes: Map<RawPath, number>,
  ignored: ReadonlySet<RawPath>,
): Promise<void> {
  for (const [path, mode] of [...(await recordModes(root, ignored))].reverse()) {
    if (isFolder(mode) && !isFolder(modes.get(path))) succeeds(() => rmdirSync(onDisk(root, path)));
  }
}

/** Puts back recorded folders and permissions, except of `spared` files. */
export function restoreModes(root: string, modes: Map<RawPath, number>, spared: ReadonlySet<RawPath>): void {
  // Parents come first, so nothing is reached through a link that took a folder's place.
  const folders = new Set(['']);
  for (const [path, mode] of modes) {
    if (spared.has(path) || !folders.has(parentOf(path))) continue;
    const file = onDisk(root, path);
    if (isFolder(mode) && !statOf(file)) mkdirSync(file);
    const now = statOf(file)?.mode ?? 0;
    if ((now & S_IFMT) !== (mode & S_IFMT)) continue;
    if (now !== mode) chmodSync(file, mode);
    if (isFolder(mode)) folders.add(path);
  }
}
