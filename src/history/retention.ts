import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../config/merge.ts';
import { attempt, DAY_MS, runFolder, runIds, runsFolder } from './folders.ts';
import { isLive } from './liveness.ts';
import { startOf } from './run-id.ts';

export type Retention = Config['history'];

const SMALL_HISTORY = 100;
const SWEEP_INTERVAL_MS = 60_000;
const REMOVALS_PER_RUN = 50;

/** The runs beyond the limits, oldest first. Live runs are not among them. */
export function* expiredRuns(home: string, { max_runs, max_days }: Retention): Generator<string> {
  const ids = runIds(home);
  const cutoff = Date.now() - max_days * DAY_MS;
  for (let id = ids.pop(); id; id = ids.pop()) {
    if (ids.length < max_runs && Date.parse(startOf(id)) >= cutoff) return;
    if (!isLive(runFolder(home, id))) yield id;
  }
}

export const removeRun = (home: string, id: string): void =>
  rmSync(runFolder(home, id), { recursive: true, force: true });

/** Bounded work at the end of a run: a large history is listed once a minute, and a backlog goes in portions. */
export function sweep(home: string, retention: Retention): void {
  const stamp = join(runsFolder(home), '.swept');
  const sweptAt = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (retention.max_runs > SMALL_HISTORY && Math.abs(Date.now() - sweptAt) < SWEEP_INTERVAL_MS) return;
  let removed = 0;
  for (const id of expiredRuns(home, retention)) {
    attempt(() => {
      removeRun(home, id);
      removed++;
    });
    if (removed === REMOVALS_PER_RUN) return;
  }
  writeFileSync(stamp, new Date().toISOString(), { mode: 0o600 });
}
