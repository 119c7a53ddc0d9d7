import type { Warning } from '../../generated/types.ts';
import { SwitchError } from '../result/errors.ts';
import { lost, storedRow } from './batch.ts';
import { readManifest } from './folder.ts';
import { notRun, type Row } from './summary.ts';

/** One row for each task of the batch. Of several results for a task, a success counts. */
export function mergeFolders(dirs: string[]): { rows: Row[]; warnings: Warning[] } {
  const folders = dirs.map((dir) => ({ dir, tasks: new Map(readManifest(dir).map((task) => [task.id, task])) }));
  const [first] = folders;
  const tasks = [...(first?.tasks.values() ?? [])];
  for (const { dir, tasks: own } of folders) {
    if (own.size !== tasks.length || tasks.some(({ id }) => !own.has(id)))
      throw new SwitchError(
        'USAGE',
        `${first?.dir} and ${dir} are from batches with different tasks`,
        'run every shard on the same file',
      );
  }
  const rows = tasks.map((task) => {
    const found = folders.flatMap(({ dir, tasks: own }) => storedRow(dir, own.get(task.id) ?? task, 'succeeded') ?? []);
    return found.find(({ error }) => !error) ?? found[0] ?? notRun(task, lost('these folders'));
  });
  const changed = tasks.filter(({ id, fingerprint }) =>
    folders.some((folder) => folder.tasks.get(id)?.fingerprint !== fingerprint),
  );
  const message = `the folders disagree on what ${changed.length} of the tasks ask, such as ${changed[0]?.id}: their options or input files differed`;
  return { rows, warnings: changed.length > 0 ? [{ code: 'DEFINITIONS_DIFFER', message }] : [] };
}
