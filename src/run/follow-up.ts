import { existsSync } from 'node:fs';
import type { RunData, RunOptions, RunResult } from '../../generated/types.ts';
import type { Place } from '../config/settings.ts';
import { conversationOf, isSetAside } from '../history/conversation.ts';
import { type FoundRun, lastRun, patchOf, readRun, workerOf } from '../history/stored-run.ts';
import { SwitchError } from '../result/errors.ts';
import type { Preset } from '../routing/request.ts';
import type { Turn } from '../steps/recap.ts';

/** The conversation that a run follows up. */
export interface Earlier {
  /** The oldest first. */
  runs: FoundRun[];
  /** Of the last of them. */
  data: RunData;
  preset: Preset;
}

/** A run of this project to follow up: the one named, or else the last. */
export function runToFollow({ home, project }: Place, named: string | undefined): FoundRun {
  const run = named ? readRun(home, named) : lastRun(home, project.root, (each) => !isSetAside(each));
  if (!run)
    throw new SwitchError(
      'RUN_NOT_FOUND',
      `no run of ${project.root} is stored`,
      'run it without --continue, or name a run with --resume',
    );
  // Its work would be carried into the wrong files. A folder that is gone was moved, or was an earlier job's checkout.
  if (run.project_root !== project.root && existsSync(run.project_root))
    throw new SwitchError(
      'USAGE',
      `run ${named} belongs to another project`,
      `follow it up there, or add --cwd ${run.project_root}`,
    );
  return run;
}

/** The id by which a later turn can follow this one up. */
export const followable = ({ data, warnings }: RunResult): string | undefined =>
  (!warnings.some(({ code }) => code === 'RUN_NOT_STORED') && data?.run_id) || undefined;

export function findEarlier(options: RunOptions, place: Place): Earlier | null {
  if (options.continue && options.resume)
    throw new SwitchError('USAGE', '--continue and --resume cannot be combined', 'use one of them');
  if (!options.continue && !options.resume) return null;
  const run = runToFollow(place, options.resume);
  const { data } = run.result;
  if (!data) throw new SwitchError('RUN_NOT_FOUND', 'that run never started', 'see: cli-switch runs list');
  const runs = conversationOf(place.home, run);
  // run_tests is always isolated, which says nothing of where the conversation works.
  const workspace = runs.findLast(({ result }) => result.data?.route.capability !== 'run_tests')?.result.data?.route
    .workspace;
  return {
    runs,
    data,
    preset: {
      source: 'the run that this follows up',
      agent: run.session?.agent ?? workerOf(data).agent ?? undefined,
      execution: workspace && workspace !== 'in_place' ? [workspace] : undefined,
    },
  };
}

export function turnOf({ task, result: { data, error } }: FoundRun): Turn {
  const files = data?.changes?.files.map(({ path }) => path) ?? [];
  const facts = [
    files.length > 0 &&
      `Files ${data?.changes?.delivery === 'rolled_back' ? 'changed, then rolled back' : 'changed'}: ${files.join(', ')}`,
    data?.tests && `\`${data.tests.command}\` exited with ${data.tests.exit_code}`,
    error && `It ended with ${error.code}: ${error.message}`,
  ];
  return { request: task, answer: data?.answer ?? '', facts: facts.filter((fact) => typeof fact === 'string') };
}

/** The patch that holds a conversation's isolated work so far. Each such patch includes the ones before it. */
export function carriedPatch(runs: FoundRun[]): { file: string; runId: string } | null {
  // A run that took no step may not have got as far as taking the work over, and one rolled back gave it up again.
  const run = runs.findLast(
    ({ result: { data } }) => data?.changes && data.changes.delivery !== 'rolled_back' && data.steps.length > 0,
  );
  const data = run?.result.data;
  if (!run || !data?.changes?.patch_file || data.changes.delivery === 'applied') return null;
  return { file: patchOf(run), runId: data.run_id ?? '' };
}
