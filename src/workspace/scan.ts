import { accessSync, constants } from 'node:fs';
import { folderCheck, isCovered, joinRecords, onDisk, parentOf, type RawPath, statOf, succeeds } from './paths.ts';
import type { Store } from './store.ts';

/** How a working tree differs from the store's index. */
export interface Status {
  changed: RawPath[];
  /** Files, and whole folders, that the ignore rules match now. */
  ignored: RawPath[];
  /** Repositories inside the tree, which git does not enter. */
  nested: RawPath[];
}

// Only the second column matters: the first compares the index with HEAD.
const DIFFERENCE = /(?:^|\0).([^ \0]) ([^\0]+)/g;

export async function readStatus(store: Store, submodules: 'all' | 'dirty' = 'all'): Promise<Status> {
  const output = await store.git([
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    '--ignored=matching',
    `--ignore-submodules=${submodules}`, // Otherwise git runs in each submodule, under that one's config.
  ]);
  const status: Status = { changed: [], ignored: [], nested: [] };
  for (const [, state, path = ''] of output.toString('latin1').matchAll(DIFFERENCE)) {
    const list = state === '!' ? status.ignored : path.endsWith('/') ? status.nested : status.changed;
    list.push(path.replace(/\/$/, ''));
  }
  return status;
}

/** Brings the index up to date with the disk for these paths. */
export async function stage(store: Store, paths: RawPath[]): Promise<void> {
  const isRealFolder = folderCheck(store.root);
  const present: RawPath[] = [];
  const gone: RawPath[] = [];
  for (const path of paths) {
    const file = onDisk(store.root, path);
    const stats = isRealFolder(parentOf(path)) ? statOf(file) : undefined;
    if (!stats?.isFile() && !stats?.isSymbolicLink()) gone.push(path);
    else if (stats.isSymbolicLink() || succeeds(() => accessSync(file, constants.R_OK))) present.push(path);
  }
  await updateIndex(store, ['--force-remove', '--stdin'], gone);
  await updateIndex(store, ['--add', '--remove', '--replace', '--stdin'], present);
}

export async function updateIndex(store: Store, flags: string[], records: string[]): Promise<void> {
  if (records.length > 0) await store.git(['update-index', '-z', ...flags], { input: joinRecords(records) });
}

export interface Scan {
  /** Whether the index had to change. */
  dirty: boolean;
  ignored: RawPath[];
  nested: RawPath[];
}

// Any id will do: the entry is removed before a tree is written.
const placeholder = (folder: RawPath, idLength: number): string =>
  `100644 ${'1'.repeat(idLength)}\t${folder}/.cli-switch-placeholder`;

/** Records the working tree in the index, except `excluded`. Files of nested repositories count as ordinary files. */
export async function scanTree(store: Store, idLength: number, excluded: ReadonlySet<RawPath>): Promise<Scan> {
  const wanted = (path: RawPath): boolean => !isCovered(path, excluded);
  const nested: RawPath[] = [];
  for (let dirty = false; ; ) {
    const status = await readStatus(store);
    const changed = status.changed.filter(wanted);
    // git calls a file that became a repository "modified", and lists nothing inside it.
    const replaced = changed.filter(
      (path) => statOf(onDisk(store.root, `${path}/.git`)) && statOf(onDisk(store.root, path))?.isDirectory(),
    );
    const found = [...status.nested.filter(wanted), ...replaced].filter((folder) => !nested.includes(folder));
    if (found.length === 0) {
      await stage(store, changed);
      return { dirty: dirty || changed.length > 0, ignored: status.ignored, nested };
    }
    // git enters any folder under which the index has an entry.
    await updateIndex(
      store,
      ['--index-info'],
      found.map((folder) => placeholder(folder, idLength)),
    );
    nested.push(...found);
    dirty = true;
  }
}
