import { readFileSync } from 'node:fs';
import { newRunId, openRecord } from '../../src/history/store.ts';

export const FIXTURE = readFileSync(new URL('./fixtures/run-format-1.json', import.meta.url), 'utf8');
export const KEEP_ALL = { max_runs: 1000, max_days: 100_000 };

/** The fixture's run, in the user's project, after `change(data, run)`. */
export function sampleRun(user, change = () => {}) {
  const { format: _, ...run } = { ...JSON.parse(FIXTURE), project_root: user.root };
  change(run.result.data, run);
  return run;
}

/** An id on this day of January 2020. */
export const idOn = (day) => `202001${String(day).padStart(2, '0')}${newRunId().slice(8)}`;

export function store(user, id, change, retention = KEEP_ALL) {
  openRecord(user.home, id, user.env).save(sampleRun(user, change), retention);
  return id;
}

export const listed = async (user, ...flags) => (await user.json(['runs', 'list', ...flags])).data.runs;
