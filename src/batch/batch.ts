import { messageOf, SwitchError, toResultError } from '../result/errors.ts';
import { plan } from '../run/entry.ts';
import type { Task } from './file.ts';
import { type Identity, readResult, saveResult, type TaskResult } from './folder.ts';
import type { Pool, Watcher } from './pool.ts';
import { heldRow, notRun, type Row, rowOf } from './summary.ts';

export const lost = (where: string): SwitchError =>
  new SwitchError(
    'RUN_NOT_FOUND',
    `there is no result in ${where}`,
    "run the task's shard again, and name every shard's folder",
  );

export function storedRow(dir: string, { id, fingerprint }: Identity, stateIfOk: 'succeeded' | 'skipped'): Row | null {
  const result = readResult(dir, { id, fingerprint });
  return result && rowOf(result, result.ok ? stateIfOk : 'failed', loader(dir, { id, fingerprint }));
}

const loader = (dir: string, task: Identity) => (): TaskResult =>
  readResult(dir, task) ?? notRun(task, lost(dir)).load();

/** The rows of the tasks that an earlier call finished, by id. */
export function finishedIn(dir: string | undefined, tasks: Identity[]): Map<string, Row> {
  const rows = tasks.flatMap((task) => (dir && storedRow(dir, task, 'skipped')) || []);
  return new Map(rows.filter(({ state }) => state === 'skipped').map((row) => [row.id, row]));
}

export async function previewTask({ id, fingerprint, options }: Task, pool: Pool): Promise<Row> {
  const result = await plan({ ...pool.base, ...options });
  return heldRow({ id, fingerprint, ...result }, result.ok ? 'planned' : 'failed');
}

function store(result: TaskResult, dir: string, pool: Pool): Row {
  try {
    saveResult(dir, result);
    const row = storedRow(dir, result, 'succeeded');
    if (!row) throw new Error('it cannot be read back');
    return row;
  } catch (thrown) {
    const cause = new SwitchError(
      'INTERNAL',
      `cannot store the result of ${result.id} in ${dir} (${messageOf(thrown)})`,
      'make room there and run the batch again; the work is in: cli-switch runs list',
    );
    // Further work would be paid for and then done again.
    pool.stop(cause);
    return heldRow({ ...result, ok: false, error: toResultError(cause) }, 'failed');
  }
}

export async function runTask(task: Task, pool: Pool, dir: string, watcher?: Watcher): Promise<Row> {
  const { id, fingerprint, options } = task;
  const { obstacle } = pool;
  if (obstacle) return notRun(task, obstacle);
  const row = store({ id, fingerprint, ...(await pool.run(id, options, watcher)) }, dir, pool);
  watcher?.ended(id, `${row.state} (${row.detail})`);
  return row;
}
