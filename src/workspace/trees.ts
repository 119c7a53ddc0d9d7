import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { joinRecords, type RawPath } from './paths.ts';
import type { Store } from './store.ts';

/** A file's mode and blob id, as `100644 e69de29…`. */
export type Entry = string;

export interface TreeChange {
  path: RawPath;
  before: Entry;
  after: Entry;
}

export const isAbsent = (entry: Entry): boolean => entry.startsWith('0');
export const isSymlink = (entry: Entry): boolean => entry.startsWith('120000');
export const blobOf = (entry: Entry): string => entry.slice('100644 '.length);

const RAW_RECORD = /:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/gy;

/** Reads the `--raw -z` records at the start of a diff's output. */
function parseChanges(output: Buffer): TreeChange[] {
  return [...output.toString('latin1').matchAll(RAW_RECORD)].map(([, oldMode, mode, oldId, id, path = '']) => ({
    path,
    before: `${oldMode} ${oldId}`,
    after: `${mode} ${id}`,
  }));
}

export async function compareTrees(store: Store, from: string, to: string): Promise<TreeChange[]> {
  return from === to ? [] : parseChanges(await store.git(['diff-tree', '-r', '-z', from, to]));
}

/** The tree that `base` becomes with these changes. */
export async function amendTree(store: Store, base: string, changes: TreeChange[]): Promise<string> {
  if (changes.length === 0) return base;
  const env = { GIT_INDEX_FILE: join(store.dir, `index-${randomUUID()}`) };
  await store.git(['read-tree', base], { env });
  const input = joinRecords(changes.map(({ path, after }) => `${after}\t${path}`));
  await store.git(['update-index', '-z', '--index-info'], { env, input });
  return writeTree(store, env);
}

export function writeTree(store: Store, env: NodeJS.ProcessEnv = {}): Promise<string> {
  // Looking up every blob is slow, and a partial clone lacks some.
  return store.id(['write-tree', '--missing-ok'], { env });
}

export async function diffText(store: Store, from: string, to: string, prefix = ''): Promise<string> {
  if (from === to) return '';
  const args = ['diff-tree', '-p', '--find-renames', `--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`, from, to];
  return (await store.git(args, { bound: { limit: 'context', what: 'the diff to review' } })).toString();
}

/** The contents of these blobs, by id. */
export async function readBlobs(store: Store, ids: string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  const output = await store.git(['cat-file', '--batch'], { input: Buffer.from(`${[...new Set(ids)].join('\n')}\n`) });
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf('\n', at) + 1;
    const [id = '', , size] = output.toString('latin1', at, start - 1).split(' ');
    if (size === undefined) throw new Error(`the repository lacks object ${id}`);
    blobs.set(id, output.subarray(start, start + Number(size)));
    at = start + Number(size) + 1;
  }
  return blobs;
}

export const emptyTree = (store: Store): Promise<string> => store.id(['mktree']);
