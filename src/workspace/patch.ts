import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { ChangedFile } from '../../generated/types.ts';
import { type RawPath, splitRecords, toText } from './paths.ts';
import type { Store } from './store.ts';
import { blobOf, type Entry, isAbsent, isSymlink, parseChanges, readBlobs, type TreeChange } from './trees.ts';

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
  const [summary, patch] = await Promise.all([
    store.git(['diff-tree', '-r', '-z', '--raw', '--numstat', start, tree]),
    // Not --output: on a full disk git leaves a cut file and exits with 0.
    store.git(['diff-tree', '-p', '--binary', '--full-index', start, tree]),
  ]);
  mkdirSync(dirname(file), { recursive: true });
  // A patch may hold a secret.
  writeFileSync(file, patch, { mode: 0o600 });
  const changes = parseChanges(summary);
  const counts = splitRecords(summary)
    .slice(changes.length * 2)
    .map(parseCounts);
  const files = changes.map(({ before, after }, at) =>
    describeFile(counts[at] as Counts, !isAbsent(before), !isAbsent(after)),
  );
  return { tree, changes, files };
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
