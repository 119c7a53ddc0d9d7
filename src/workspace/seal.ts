import { chmodSync, readdirSync, renameSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { listOptional, onDisk, type RawPath, readOptional, removeTree, statOf, toRaw, walk } from './paths.ts';

/** What a checkout held when it was handed to an agent. */
export interface Seal {
  folders: [path: RawPath, inode: number, mode: number][];
  /** Ignored files that were copied in, each with the state of its original. */
  copies: [path: RawPath, version: string][];
}

export const versionOf = (stats: Stats): string =>
  stats.isDirectory() ? '' : `${stats.ino} ${stats.size} ${stats.ctimeMs}`;

const sealFile = (slotDir: string): string => join(slotDir, 'seal.json');

export const isSealed = (slotDir: string): boolean => statOf(sealFile(slotDir)) !== undefined;

/** Marks the moment from which any change to the checkout is the run's. */
export function writeSeal(slotDir: string, root: string, copies: Seal['copies']): void {
  const folders: Seal['folders'] = [];
  const paths = [''];
  for (const path of paths) {
    const { ino, mode } = statSync(onDisk(root, path));
    folders.push([path, ino, mode]);
    for (const entry of readdirSync(onDisk(root, path), { withFileTypes: true, encoding: 'latin1' })) {
      if (entry.isDirectory()) paths.push(path ? `${path}/${entry.name}` : entry.name);
    }
  }
  const draft = `${sealFile(slotDir)}.new`;
  writeFileSync(draft, JSON.stringify({ folders, copies } satisfies Seal));
  renameSync(draft, sealFile(slotDir));
}

/**
 * Removes all that was made, changed or moved since the seal, and returns the copies that are still good.
 * It goes by ctime, which no program can set, and sees what `git clean` does not: ignored files, modes, nested `.git`.
 */
export async function sweep(slotDir: string, root: string): Promise<Map<RawPath, string>> {
  const sealedAt = statOf(sealFile(slotDir))?.mtimeMs;
  if (sealedAt === undefined) return new Map();
  const seal: Seal = JSON.parse(readOptional(sealFile(slotDir)));
  rmSync(sealFile(slotDir));
  const folders = new Map(seal.folders.map(([path, ino, mode]) => [path, { ino, mode }]));
  const copies = new Map(seal.copies);
  const good = new Map<RawPath, string>();
  const spoiled: RawPath[] = [];
  const visit = (path: RawPath, stats: Stats): boolean => {
    const folder = stats.isDirectory() ? folders.get(path) : undefined;
    if (stats.isDirectory() ? folder?.ino !== stats.ino : stats.ctimeMs >= sealedAt) {
      spoiled.push(path);
      return false;
    }
    if (folder && folder.mode !== stats.mode) chmodSync(onDisk(root, path), folder.mode);
    const version = copies.get(path);
    if (version !== undefined) good.set(path, version);
    return true;
  };
  // Node looks for packages above a project too.
  const beside = listOptional(dirname(root), 'latin1').filter((name) => name !== toRaw(basename(root)));
  for (const name of beside) await removeTree(onDisk(dirname(root), name));
  const top = statOf(root);
  if (top?.isDirectory() && visit('', top)) await walk(root, '', visit);
  else await removeTree(root);
  for (const path of spoiled) await removeTree(onDisk(root, path));
  return good;
}
