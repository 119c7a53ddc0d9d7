import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunData, RunResult, Step } from '../../generated/types.ts';
import { SwitchError } from '../result/errors.ts';
import { attempt, PATCH_FILE, RUN_FILE, runFolder, runIds } from './folders.ts';
import { isLive } from './liveness.ts';
import { isRunId } from './run-id.ts';

export interface StoredRun {
  format: 1;
  created_at: string;
  project_root: string;
  task: string;
  parent_run_id: string | null;
  session: { agent: string; id: string } | null;
  result: RunResult;
}

export type FoundRun = StoredRun & { dir: string };

/** The history's own copy, wherever --patch-file put another. */
export const patchOf = ({ dir }: FoundRun): string => join(dir, PATCH_FILE);

/** Who did the work, which after a failover is not who the route names. */
export function workerOf({ steps, route }: RunData): Pick<Step, 'agent' | 'model'> {
  const roles = route.access === 'edit' ? ['write'] : ['answer', 'review'];
  const own = steps.filter(({ role }) => roles.includes(role));
  return own.findLast(({ status }) => status === 'succeeded') ?? own[0] ?? route;
}

/** Why a run's folder gives no result. */
export type Absence = 'running' | 'interrupted' | 'damaged' | 'newer_format';

const ABSENCES: Record<Absence, string> = {
  running: 'is still running',
  interrupted: 'was interrupted before it stored a result',
  damaged: 'has a damaged record',
  newer_format: 'was stored by a newer version of cli-switch',
};

export function openRun(home: string, id: string): FoundRun | Absence {
  const dir = runFolder(home, id);
  const file = join(dir, RUN_FILE);
  if (!existsSync(file) && isLive(dir)) return 'running';
  const run = attempt(() => JSON.parse(readFileSync(file, 'utf8')));
  if (run?.format > 1) return 'newer_format';
  const isWhole = run?.format === 1 && typeof run.task === 'string' && typeof run.result?.ok === 'boolean';
  if (isWhole && (run.result.data === null || Array.isArray(run.result.data?.steps))) return { ...run, dir };
  return existsSync(file) ? 'damaged' : 'interrupted';
}

function findRunId(home: string, typed: string): string {
  if (isRunId(typed) && existsSync(runFolder(home, typed))) return typed;
  const [id, ...others] = typed ? runIds(home).filter((each) => each.startsWith(typed) || each.endsWith(typed)) : [];
  if (!id) throw new SwitchError('RUN_NOT_FOUND', `there is no stored run "${typed}"`, 'see: cli-switch runs list');
  if (others.length === 0) return id;
  throw new SwitchError(
    'RUN_NOT_FOUND',
    `"${typed}" fits ${others.length + 1} runs`,
    `give more of the id, as in ${id}`,
  );
}

/** By its id, or the start or the end of it. */
export function readRun(home: string, idOrPrefix: string): FoundRun {
  const id = findRunId(home, idOrPrefix);
  const run = openRun(home, id);
  if (typeof run !== 'string') return run;
  const hint = run === 'newer_format' ? 'upgrade cli-switch to open it' : `its files are in ${runFolder(home, id)}`;
  throw new SwitchError('RUN_NOT_FOUND', `run ${id} ${ABSENCES[run]}`, hint);
}

/** The project's newest run that has a result. */
export function lastRun(
  home: string,
  projectRoot: string,
  accepts = (_run: FoundRun): boolean => true,
): FoundRun | null {
  for (const id of runIds(home)) {
    const run = openRun(home, id);
    if (typeof run !== 'string' && run.project_root === projectRoot && accepts(run)) return run;
  }
  return null;
}
