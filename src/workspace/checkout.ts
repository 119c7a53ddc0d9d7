import { mkdirSync, type Stats } from 'node:fs';
import { copyFiles, isDependency, listFiles } from './dependencies.ts';
import { type Baseline, ownPaths } from './first-snapshot.ts';
import { nameOf, onDisk, type RawPath, removeTree, toRaw, toText, walk } from './paths.ts';
import { versionOf, writeSeal } from './seal.ts';
import type { Slot } from './slots.ts';
import { copyIndex, forkStore, type Store } from './store.ts';
import type { WorkspaceRequest } from './workspace.ts';

export interface Filling {
  source: Baseline;
  slot: Slot;
  /** Copies of ignored files that the slot still has from its last use. */
  copied: Map<RawPath, string>;
  /** Copy every ignored file and empty folder, not only the dependencies. */
  everything: boolean;
}

/** Makes the slot hold the source's tree and dependencies, writing only what differs. Returns the store that follows it. */
export async function fillCheckout(
  request: WorkspaceRequest,
  { source, slot, copied, everything }: Filling,
): Promise<Store> {
  const { signal } = request;
  const from = source.store.root;
  const store = forkStore(source.store, slot.root, request);
  mkdirSync(slot.root, { recursive: true });
  copyIndex(slot.dir, store.dir);

  const own = new Set(ownPaths(request).map(toRaw));
  const extras = await listFiles(
    from,
    source.ignored.filter((path) => everything || isDependency(from, path)),
    own,
  );
  for (const [path, version] of copied) {
    const original = extras.get(path);
    if (original && versionOf(original) === version) continue;
    copied.delete(path);
    await removeTree(onDisk(slot.root, path));
  }
  await store.git(['read-tree', '--reset', '-u', source.tree], { signal });

  // Folders are made again, since git removes those that it empties.
  const missing = [...extras].filter(([path, stats]) => stats.isDirectory() || !copied.has(path));
  if (request.kind === 'temp_copy') missing.push(...(await listFolders(from, new Set([...own, ...source.ignored]))));
  const unreadable = await copyFiles(from, slot.root, missing, signal);
  if (unreadable.length > 0) {
    request.warn(
      'FILES_NOT_COPIED',
      `${unreadable.length} ignored files are unreadable and were not copied, such as ${toText(unreadable[0] ?? '')}`,
    );
  }
  if (slot.reusable) {
    copyIndex(store.dir, slot.dir);
    writeSeal(
      slot.dir,
      slot.root,
      [...extras].map(([path, stats]) => [path, versionOf(stats)]),
    );
  }
  return store;
}

async function listFolders(root: string, skipped: ReadonlySet<RawPath>): Promise<[RawPath, Stats][]> {
  const folders: [RawPath, Stats][] = [];
  await walk(root, '', (path, stats) => {
    const wanted = stats.isDirectory() && nameOf(path) !== '.git' && !skipped.has(path);
    if (wanted) folders.push([path, stats]);
    return wanted;
  });
  return folders;
}
