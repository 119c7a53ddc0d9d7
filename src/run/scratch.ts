import { accessSync, constants, lstatSync, mkdirSync, mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder } from '../config/home.ts';
import { makeInTempFolder } from '../process/temp-folder.ts';
import { claim } from '../workspace/claim.ts';
import { removeTreeNow, succeeds } from '../workspace/paths.ts';

const LOCK_SUFFIX = '.lock';

export interface Scratch {
  dir: string;
  /** Kept between runs. */
  cacheDir: string;
  remove(): void;
}

/** This user's folder in the shared temp folder; a fresh one if somebody else has taken the name. */
function userFolder(tmp: string): string {
  const folder = join(tmp, `cli-switch-${process.getuid?.()}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  return realpathSync.native(
    stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0
      ? folder
      : mkdtempSync(`${folder}-`),
  );
}

function removeClaimed(dir: string, release: () => void): void {
  // What cannot go is left for a later run, and fails none.
  succeeds(() => removeTreeNow(dir));
  release();
}

function cacheFolder(home: string, fallback: string): string {
  try {
    const folder = makePrivateFolder(home, 'cache');
    accessSync(folder, constants.W_OK);
    return realpathSync.native(folder);
  } catch {
    // A read-only HOME must not fail a run.
    return makePrivateFolder(fallback, 'cache');
  }
}

/** A private folder for one run. Opening it clears those that killed runs left. */
export function openScratch(runId: string, home: string, env: NodeJS.ProcessEnv): Scratch {
  const parent = makeInTempFolder(env, userFolder);
  for (const name of readdirSync(parent).filter((each) => each !== 'cache' && !each.includes('.'))) {
    const release = claim(join(parent, name + LOCK_SUFFIX));
    if (release) removeClaimed(join(parent, name), release);
  }
  // Short, since agents put sockets in it and their paths are limited.
  const dir = join(parent, runId.slice(-10).replaceAll('.', ''));
  const release = claim(dir + LOCK_SUFFIX);
  if (!release) throw new Error(`${dir} is in use`);
  mkdirSync(dir, { mode: 0o700 });
  return { dir, cacheDir: cacheFolder(home, parent), remove: () => removeClaimed(dir, release) };
}
