import { appendFileSync, chmodSync, mkdirSync, mkdtempSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { makePrivateFolder } from '../config/home.ts';
import { noteCost } from './costs.ts';
import { attempt, EVENTS_FILE, PATCH_FILE, RUN_FILE, replaceFile } from './folders.ts';
import { markLive } from './liveness.ts';
import { type Retention, sweep } from './retention.ts';
import type { StoredRun } from './stored-run.ts';

export { typicalCost } from './costs.ts';
export { newRunId } from './run-id.ts';
export { lastRun, readRun, type StoredRun } from './stored-run.ts';

/** One run's folder. Whatever goes in is already redacted. */
export interface RunRecord {
  dir: string;
  /** False when the home cannot be written, and after a failed `save`. */
  stored: boolean;
  patchFile: string;
  /** Never throws. */
  appendEvent(line: string): void;
  /** Never throws: a full disk must not cost the caller its result. */
  save(run: Omit<StoredRun, 'format'>, retention: Retention): void;
}

function makeRunFolder(home: string, runId: string): string {
  const dir = join(makePrivateFolder(home, 'runs'), runId);
  mkdirSync(dir, { mode: 0o700 });
  return dir;
}

function makeTemporaryFolder(runId: string, env: NodeJS.ProcessEnv): string {
  const inside = (parent: string): string => mkdtempSync(resolve('/', parent, `cli-switch-${runId}-`));
  return attempt(() => inside(env.TMPDIR || '/tmp')) ?? inside('/tmp');
}

/** git and the agents write with the user's umask. */
function makePrivate(dir: string): void {
  for (const entry of readdirSync(dir, { withFileTypes: true })) {
    const path = join(dir, entry.name);
    if (entry.isFile()) chmodSync(path, 0o600);
    if (!entry.isDirectory()) continue;
    chmodSync(path, 0o700);
    // A kept checkout needs its executable bits.
    if (entry.name !== 'workspace') makePrivate(path);
  }
}

export function openRecord(home: string, runId: string, env: NodeJS.ProcessEnv): RunRecord {
  const storedDir = attempt(() => makeRunFolder(home, runId));
  const release = storedDir ? attempt(() => markLive(storedDir)) : null;
  const dir = storedDir ?? makeTemporaryFolder(runId, env);
  const record: RunRecord = {
    dir,
    stored: storedDir !== undefined,
    patchFile: join(dir, PATCH_FILE),
    appendEvent(line) {
      const text = line.endsWith('\n') ? line : `${line}\n`;
      attempt(() => appendFileSync(join(dir, EVENTS_FILE), text, { mode: 0o600 }));
    },
    save(run, retention) {
      attempt(() => makePrivate(dir));
      try {
        replaceFile(join(dir, RUN_FILE), `${JSON.stringify({ format: 1, ...run })}\n`);
      } catch {
        record.stored = false;
      }
      if (!storedDir) return;
      attempt(() => noteCost(home, run.result));
      // While the run still counts as live, so that it cannot remove itself.
      attempt(() => sweep(home, retention));
      attempt(() => release?.());
    },
  };
  return record;
}
