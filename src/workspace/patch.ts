import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { ChangedFile } from '../../generated/types.ts';
import { checkSize } from '../result/limits.ts';
import { type RawPath, splitRecords, toText } from './paths.ts';
import type { Store } from './store.ts';
import { blobOf, compareTrees, type Entry, isAbsent, isSymlink, readBlobs, type TreeChange } from './trees.ts';

export interface Patch {
  tree: string;
  changes: TreeChange[];
  files: ChangedFile[];
}

export interface FileContents {
  path: string;
  /** Whether the file is now a symlink, whose content is its target. */
  symlink: boolean;
  before: Buffer;
  after: Buffer;
}

/** Writes the patch between two trees, unless they are equal. */
export async function writePatch(store: Store, start: string, tree: string, file: string): Promise<Patch> {
  if (start === tree) return { tree, changes: [], files: [] };
  const changes = await compareTrees(store, start, tree);
  const what = await requireBearableSize(store, changes);
  const [summary, patch] = await Promise.all([
    store.git(['diff-tree', '-r', '-z', '--numstat', start, tree]),
    // Not --output: on a full disk git leaves a cut file and exits with 0.
    store.git(['diff-tree', '-p', '--binary', '--full-index', start, tree], { bound: { limit: 'patch', what } }),
  ]);
  mkdirSync(dirname(file), { recursive: true });
  // A patch may hold a secret.
  writeFileSync(file, patch, { mode: 0o600 });
  const counts = splitRecords(summary).map(parseCounts);
  const files = changes.map(({ before, after }, at) =>
    describeFile(counts[at] as Counts, !isAbsent(before), !isAbsent(after)),
  );
  return { tree, changes, files };
}

/** git and the patch policy hold changed files in memory, so sizes are checked first. Returns a name for the change. */
async function requireBearableSize(store: Store, changes: TreeChange[]): Promise<string> {
  const input = Buffer.from(changes.map(({ before, after }) => `${blobOf(before)}\n${blobOf(after)}\n`).join(''));
  const lines = (await store.git(['cat-file', '--batch-check=%(objectsize)'], { input })).toString().split('\n');
  const sizes = changes.map((_, at) => Math.max(Number(lines[at * 2]) || 0, Number(lines[at * 2 + 1]) || 0));
  const largest = changes[sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b), 0))];
  const what = `the change, which stays in ${store.root} and whose largest file is ${toText(largest?.path ?? '')},`;
  checkSize(
    'patch',
    sizes.reduce((a, b) => a + b, 0),
    what,
  );
  return what;
}

export interface Counts extends Pick<ChangedFile, 'additions' | 'deletions'> {
  path: RawPath;
}

/** One `--numstat -z` record. A binary file counts no lines. */
export function parseCounts(record: string): Counts {
  const [additions, deletions, ...path] = record.split('\t');
  const lines = (count?: string): number | null => (count === '-' ? null : Number(count));
  return { path: path.join('\t'), additions: lines(additions), deletions: lines(deletions) };
}

export function describeFile({ path, additions, deletions }: Counts, existed: boolean, exists: boolean): ChangedFile {
  const status = existed && exists ? 'modified' : exists ? 'added' : 'deleted';
  return { path: toText(path), status, additions, deletions };
}

/** Both sides of the files that a patch adds or modifies. */
export async function readContents(store: Store, changes: TreeChange[]): Promise<FileContents[]> {
  const written = changes.filter(({ after }) => !isAbsent(after));
  const entries = written.flatMap(({ before, after }) => [before, after]).filter((entry) => !isAbsent(entry));
  const blobs = await readBlobs(store, entries.map(blobOf));
  const content = (entry: Entry): Buffer => blobs.get(blobOf(entry)) ?? Buffer.alloc(0);
  return written.map(({ path, before, after }) => ({
    path: toText(path),
    symlink: isSymlink(after),
    before: content(before),
    after: content(after),
  }));
}
