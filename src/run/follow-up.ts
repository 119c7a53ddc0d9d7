import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { RunData, RunOptions } from '../../generated/types.ts';
import type { Settings } from '../config/settings.ts';
import { type FoundRun, lastRun, openRun, readRun } from '../history/stored-run.ts';
import { SwitchError } from '../result/errors.ts';
import type { Preset } from '../routing/request.ts';
import type { Turn } from '../steps/recap.ts';

/** The run that this one follows up. */
export interface Earlier {
  run: FoundRun;
  data: RunData;
  preset: Preset;
}

export function findEarlier(options: RunOptions, { home, project }: Settings): Earlier | null {
  if (options.continue && options.resume)
    throw new SwitchError('USAGE', '--continue and --resume cannot be combined', 'use one of them');
  if (!options.continue && !options.resume) return null;
  const run = options.resume ? readRun(home, options.resume) : lastRun(home, project.root);
  const data = run?.result.data;
  if (!run || !data)
    throw new SwitchError(
      'RUN_NOT_FOUND',
      `no run of ${project.root} is stored`,
      'run it without --continue, or name a run with --resume',
    );
  const isolated = data.route.workspace !== 'in_place' && data.route.capability !== 'run_tests';
  return {
    run,
    data,
    preset: {
      source: 'the run that this follows up',
      agent: run.session?.agent ?? data.route.agent,
      execution: isolated ? [data.route.workspace] : undefined,
    },
  };
}

/** A conversation's runs, the oldest first. Retention may have taken its start. */
export function conversationOf(home: string, last: FoundRun): FoundRun[] {
  const runs = [last];
  for (let id = last.parent_run_id; id; ) {
    const parent = openRun(home, id);
    if (typeof parent === 'string') break;
    runs.unshift(parent);
    id = parent.parent_run_id;
  }
  return runs;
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
  // A run that took no step may not have got as far as taking the work over.
  const run = runs.findLast(({ result }) => result.data?.changes && result.data.steps.length > 0);
  const changes = run?.result.data?.changes;
  if (!run || !changes?.patch_file || changes.delivery === 'applied' || changes.delivery === 'rolled_back') return null;
  const file = join(run.dir, 'changes.patch');
  return existsSync(file) ? { file, runId: run.result.data?.run_id ?? '' } : null;
}
