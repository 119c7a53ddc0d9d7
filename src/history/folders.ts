import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRunId, newRunId } from './run-id.ts';

export const RUN_FILE = 'run.json';
export const PATCH_FILE = 'changes.patch';
export const EVENTS_FILE = 'events.jsonl';
export const DAY_MS = 86_400_000;

export const runsFolder = (home: string): string => join(home, 'runs');

export const runFolder = (home: string, id: string): string => join(home, 'runs', id);

/** For bookkeeping, which must never fail a run. */
export function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Newest first. */
export const runIds = (home: string): string[] =>
  (attempt(() => readdirSync(runsFolder(home))) ?? []).filter(isRunId).sort().reverse();

// The atomically package hooks the process's signals when it loads, which a library call must not do.
export function replaceFile(path: string, text: string): void {
  const temporary = `${path}.${newRunId()}.tmp`;
  try {
    writeFileSync(temporary, text, { mode: 0o600 });
    renameSync(temporary, path);
  } catch (thrown) {
    rmSync(temporary, { force: true });
    throw thrown;
  }
}
