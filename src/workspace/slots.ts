import { randomUUID } from 'node:crypto';
import { mkdirSync, realpathSync, renameSync, rmdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { claim, shortHash } from './claim.ts';
import { listOptional, readOptional, removeTree, statOf, succeeds } from './paths.ts';
import { isSealed } from './seal.ts';
import type { WorkspaceRequest } from './workspace.ts';

/** A folder in the cache that one run holds, with its checkout and our notes about it. */
export interface Slot {
  dir: string;
  root: string;
  reusable: boolean;
  /** Gives the slot up; what is not sealed for reuse is removed. */
  release(): Promise<void>;
  /** Gives the slot up and leaves the checkout for good. */
  keep(): void;
}

const REUSED_PER_PROJECT = 4;
const MAX_IDLE_MS = 7 * 24 * 3600 * 1000;

export async function takeSlot({ cacheDir, project, kind, keep }: WorkspaceRequest): Promise<Slot> {
  mkdirSync(join(cacheDir, 'checkouts'), { recursive: true, mode: 0o700 });
  const cache = realpathSync(cacheDir);
  await clearLeftovers(cache);
  const shared = kind === 'patch_only' && !keep ? REUSED_PER_PROJECT : 0;
  for (let attempt = 0; ; attempt++) {
    const reusable = attempt < shared;
    const name = reusable ? `${shortHash(project.root)}-${attempt}` : shortHash(randomUUID());
    const unlock = claim(lockOf(cache, name));
    if (!unlock) continue;
    const dir = join(cache, 'checkouts', name);
    if (isKept(dir) || !(isSealed(dir) || (await tryDiscard(dir)))) {
      unlock();
      continue;
    }
    // git names a worktree's registration after its folder.
    const root = join(dir, 'tree', kind === 'worktree' ? `cli-switch-${name}` : basename(project.root) || 'root');
    mkdirSync(dirname(root), { recursive: true, mode: 0o700 });
    writeFileSync(join(dir, 'project'), project.root);
    if (kind === 'worktree' && project.git) {
      writeFileSync(join(dir, 'registration'), join(project.git.commonDir, 'worktrees', basename(root)));
    }
    return {
      dir,
      root,
      reusable,
      release: () => (isSealed(dir) ? Promise.resolve() : discard(dir)).finally(unlock),
      keep: () => {
        try {
          renameSync(join(dir, 'project'), join(dir, 'kept'));
        } finally {
          unlock();
        }
      },
    };
  }
}

const isKept = (dir: string): boolean => statOf(join(dir, 'kept')) !== undefined;

const lockOf = (cache: string, name: string): string => join(cache, 'locks', `checkout-${name}`);

/** Removes what killed runs left, and reusable checkouts that nobody will come back for. */
async function clearLeftovers(cache: string): Promise<void> {
  for (const name of listOptional(join(cache, 'checkouts'))) {
    const dir = join(cache, 'checkouts', name);
    if (isWanted(dir)) continue;
    const unlock = claim(lockOf(cache, name));
    if (!unlock) continue;
    if (!isWanted(dir)) await tryDiscard(dir);
    unlock();
  }
}

function isWanted(dir: string): boolean {
  if (isKept(dir)) return listOptional(join(dir, 'tree')).length > 0;
  const note = join(dir, 'project');
  return (
    isSealed(dir) && Date.now() - (statOf(note)?.mtimeMs ?? 0) < MAX_IDLE_MS && statOf(readOptional(note)) !== undefined
  );
}

/** A leftover that cannot be removed is no reason to fail a run. */
const tryDiscard = (dir: string): Promise<boolean> =>
  discard(dir).then(
    () => true,
    () => !statOf(dir),
  );

async function discard(dir: string): Promise<void> {
  // `git worktree prune` would also drop the user's worktrees on disks that are not mounted now.
  const registration = readOptional(join(dir, 'registration'));
  if (registration) {
    await removeTree(registration);
    succeeds(() => rmdirSync(dirname(registration)));
  }
  await removeTree(dir);
}
