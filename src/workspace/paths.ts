import { spawnSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, rmSync, type Stats, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';

/** A path below a root, one character per byte, so that names which are not UTF-8 survive. */
export type RawPath = string;

const NOT_ASCII = /[\x80-\xff]/;

export const toRaw = (text: string): RawPath => Buffer.from(text).toString('latin1');

export const toText = (path: RawPath): string => Buffer.from(path, 'latin1').toString();

export function onDisk(root: string, path: RawPath): string | Buffer {
  return NOT_ASCII.test(path) ? Buffer.from(`${toRaw(root)}/${path}`, 'latin1') : `${root}/${path}`;
}

export const splitRecords = (output: Buffer): string[] => output.toString('latin1').split('\0').slice(0, -1);

export const joinRecords = (records: string[]): Buffer => Buffer.from(records.map((r) => `${r}\0`).join(''), 'latin1');

export const parentOf = (path: RawPath): RawPath => path.slice(0, Math.max(0, path.lastIndexOf('/')));

export const nameOf = (path: RawPath): RawPath => path.slice(path.lastIndexOf('/') + 1);

/** Whether the path, or a folder above it, is one of `paths`. */
export function isCovered(path: RawPath, paths: ReadonlySet<RawPath>): boolean {
  return path !== '' && (paths.has(path) || isCovered(parentOf(path), paths));
}

export function statOf(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The text of a file that need not exist. */
export function readOptional(path: string | Buffer, encoding: BufferEncoding = 'utf8'): string {
  try {
    // Reading a pipe would wait for ever.
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, encoding) : '';
  } catch {
    return '';
  }
}

export function listOptional(folder: string | Buffer, encoding: BufferEncoding = 'utf8'): string[] {
  try {
    return readdirSync(folder, encoding);
  } catch {
    return [];
  }
}

/** Visits all below `from`, following no link; `visit` says whether to enter a folder. */
export async function walk(
  root: string,
  from: RawPath,
  visit: (path: RawPath, stats: Stats) => boolean,
): Promise<void> {
  // Synchronous calls are several times faster; pausing between folders keeps other runs moving.
  const folders = [from];
  for (const folder of folders) {
    for (const name of listOptional(onDisk(root, folder), 'latin1')) {
      const path = folder ? `${folder}/${name}` : name;
      const stats = statOf(onDisk(root, path));
      if (stats && visit(path, stats) && stats.isDirectory()) folders.push(path);
    }
    await setImmediate();
  }
}

/** Removes a file or a tree, also one with read-only folders, as Go's module cache has. */
export function removeTreeNow(path: string | Buffer): void {
  const remove = (): void => rmSync(path, { recursive: true, force: true });
  if (succeeds(remove)) return;
  spawnSync('chmod', ['-R', 'u+rwX', path.toString()], { stdio: 'ignore' });
  remove();
}

/** The same for large trees: other runs keep moving meanwhile. */
export const removeTree = (path: string | Buffer): Promise<void> =>
  rm(path, { recursive: true, force: true }).catch(() => removeTreeNow(path));

/** For system calls whose failure is an answer. */
export function succeeds(call: () => unknown): boolean {
  try {
    call();
    return true;
  } catch {
    return false;
  }
}

/** Tells folders from links to folders, through which nothing may be read or written. */
export function folderCheck(root: string): (folder: RawPath) => boolean {
  const known = new Map<RawPath, boolean>([['', true]]);
  return function isRealFolder(folder): boolean {
    const real =
      known.get(folder) ?? (isRealFolder(parentOf(folder)) && statOf(onDisk(root, folder))?.isDirectory() === true);
    known.set(folder, real);
    return real;
  };
}
