import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Changes } from '../../generated/types.ts';
import { oneLine } from '../report/printable.ts';
import { messageOf, SwitchError, toSwitchError } from '../result/errors.ts';
import { warn } from '../steps/run.ts';
import { acceptChanges, enforcePolicy } from '../workflows/acceptance.ts';
import type { Job } from '../workflows/job.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface Ending {
  changes: Changes | null;
  error: SwitchError | null;
}

const failureOf = (work: Promise<unknown>): Promise<SwitchError | null> => work.then(() => null, toSwitchError);

/** An empty change gives an empty file, so that a later job never takes an older patch for this run's. */
function copyPatch(changes: Changes, destination: string): Changes {
  try {
    mkdirSync(dirname(destination), { recursive: true });
    writeFileSync(destination, changes.patch_file ? readFileSync(changes.patch_file) : '');
    return { ...changes, patch_file: changes.patch_file && destination };
  } catch (thrown) {
    throw new SwitchError(
      'USAGE',
      `cannot write the patch to ${destination} (${messageOf(thrown)})`,
      'take it from changes.patch_file, and give --patch-file a path that can be written',
    );
  }
}

/** Saves the patch however the work ended, then delivers it or rolls it back. */
export async function settle(
  job: Job,
  workspace: Workspace,
  patchFile: string,
  workError: SwitchError | null,
): Promise<Ending> {
  const { run, options, task } = job;
  const ending: Ending = { changes: null, error: workError };
  try {
    const saved = await workspace.savePatch(patchFile);
    ending.changes = saved;
    const refusal = await failureOf(workError ? enforcePolicy(job, saved) : acceptChanges(job, saved));
    if (workError && refusal) warn(run, refusal.code, refusal.message);
    ending.error ??= refusal;
    if (!ending.error) ending.changes = await workspace.deliver(saved, oneLine(run.redactor.text(task), 72));
    else if (saved.files.length > 0) ending.changes = await workspace.rollBack(saved);
    // A rejected patch may hold a secret, so it stays in the private store.
    if (options.patch_file && refusal?.code === 'PATCH_REJECTED')
      copyPatch({ ...saved, patch_file: null }, options.patch_file);
    else if (options.patch_file) ending.changes = copyPatch(ending.changes, options.patch_file);
  } catch (thrown) {
    const error = toSwitchError(thrown);
    if (ending.error && error.message !== ending.error.message) warn(run, 'DELIVERY_FAILED', error.message);
    ending.error ??= error;
  }
  return ending;
}
