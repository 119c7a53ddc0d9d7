import type { RunData } from '../../generated/types.ts';
import { agentId } from '../config/config-file.ts';
import { oneLine } from '../report/printable.ts';
import { SwitchError } from '../result/errors.ts';
import { DAY_MS, runIds } from './folders.ts';
import { startOf } from './run-id.ts';
import { type Absence, type FoundRun, openRun, workerOf } from './stored-run.ts';

export interface RunFilter {
  since?: string;
  projectRoot?: string;
  status?: string;
  agent?: string;
  capability?: string;
}

export interface ListedRun {
  id: string;
  status: RunData['status'] | Absence;
  run: FoundRun | null;
}

const UNITS: Record<string, number> = { m: 60_000, h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS };

/** An age such as `7d`, or a date, as a time in milliseconds. */
export function parseMoment(text: string): number {
  const [, amount, unit = 'd'] = /^(\d+(?:\.\d+)?) ?([mhdw])?$/.exec(text.trim().toLowerCase()) ?? [];
  if (amount) return Date.now() - Number(amount) * (UNITS[unit] ?? 0);
  // Date.parse would take 31 February for a day in March.
  const day = text.slice(0, 10);
  const time = new Date(day).toJSON()?.slice(0, 10) === day ? Date.parse(text) : Number.NaN;
  if (!Number.isNaN(time)) return time;
  throw new SwitchError('USAGE', `"${text}" is not an age or a date`, 'write it like 30m, 12h, 7d, 2w or 2027-01-31');
}

function fits({ status, run }: ListedRun, filter: RunFilter): boolean {
  const data = run?.result.data;
  const agents = [data?.route.agent, ...(data?.steps.map((step) => step.agent) ?? [])];
  return (
    (!filter.status || status === filter.status) &&
    (!filter.projectRoot || run?.project_root === filter.projectRoot) &&
    (!filter.capability || data?.route.capability === filter.capability) &&
    (!filter.agent || agents.includes(agentId(filter.agent)))
  );
}

export function listedRun(home: string, id: string): ListedRun {
  const run = openRun(home, id);
  return typeof run === 'string'
    ? { id, status: run, run: null }
    : { id, status: run.result.data?.status ?? 'failed', run };
}

/** Newest first; a run is read only when it is reached. */
export function* listRuns(home: string, filter: RunFilter): Generator<ListedRun> {
  const since = filter.since ? parseMoment(filter.since) : 0;
  for (const id of runIds(home)) {
    if (Date.parse(startOf(id)) < since) return;
    const listed = listedRun(home, id);
    if (fits(listed, filter)) yield listed;
  }
}

export function summaryOf({ id, status, run }: ListedRun) {
  const data = run?.result.data;
  const worker = data && workerOf(data);
  return {
    run_id: id,
    created_at: run?.created_at ?? startOf(id),
    status,
    error: run?.result.error?.code ?? null,
    project_root: run?.project_root ?? null,
    task: run ? oneLine(run.task, 200) : null,
    capability: data?.route.capability ?? null,
    agent: worker?.agent ?? null,
    model: worker?.model ?? null,
    duration_ms: data?.duration_ms ?? null,
    cost_usd: data?.usage.cost_usd ?? null,
  };
}
