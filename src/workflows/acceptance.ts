import type { Changes } from '../../generated/types.ts';
import { SwitchError } from '../result/errors.ts';
import { warn } from '../steps/run.ts';
import { checkPatch } from '../validation/patch-policy.ts';
import { silence } from './answer.ts';
import type { Job } from './job.ts';

// A run that could change these would set the rules and the memory of the next one.
const OWN_FILES = ['**/.cli-switch.yaml', '**/.cli-switch'];

export async function enforcePolicy({ run, site }: Job, changes: Changes): Promise<void> {
  if (!site.workspace) return;
  const { protected_paths: protectedPaths, max_files: maxFiles } = run.settings.config.policy;
  const notes = await checkPatch(changes, site.workspace, {
    protectedPaths: [...OWN_FILES, ...protectedPaths],
    maxFiles,
    secrets: run.redactor.secrets,
  });
  for (const { code, message } of notes) warn(run, code, message);
}

/** Throws unless finished work, with these changes, counts as done. `changes` is null when they were not recorded. */
export async function acceptChanges(job: Job, changes: Changes | null): Promise<void> {
  const { thread, answer } = job.outcome;
  if (changes?.files.length) return enforcePolicy(job, changes);
  if (thread && (!answer?.trim() || (changes && thread.denied.length > 0))) throw silence(thread);
  if (job.options.require_changes)
    throw new SwitchError(
      'NO_CHANGES',
      'the agent changed nothing, and --require-changes is set',
      "read the agent's answer for why",
    );
}
