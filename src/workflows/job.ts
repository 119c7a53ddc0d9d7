import type { Access, Candidate, Capability, Review, Role, RunData, RunOptions, Tests } from '../../generated/types.ts';
import { prompt } from '../catalog/prompts.ts';
import { CAPABILITIES } from '../catalog/registry.ts';
import type { Lane } from '../routing/failover.ts';
import { type CommandHome, createCommandHome } from '../steps/command-step.ts';
import type { Run } from '../steps/run.ts';
import type { Site } from '../steps/site.ts';
import { type Memory, Thread } from '../steps/thread.ts';
import type { AnswerFormat } from '../validation/answer.ts';
import type { Material } from './material.ts';

/** What was asked. */
export interface Assignment {
  task: string;
  /** What the caller wrote, without a skill's template. */
  subject: string;
  material: Material[];
  options: RunOptions;
  format: AnswerFormat<unknown> | null;
  /** The conversation that this run follows up. */
  memory: Memory;
  /** Where competitors' patches are kept. */
  recordDir: string;
}

/** What has come of it so far. It is filled in as the work goes, so that a failed run still reports it. */
export interface Outcome {
  answer: string | null;
  output: RunData['output'];
  tests: Tests | null;
  review: Review | null;
  candidates: Candidate[] | null;
  /** The thread that a follow-up continues. */
  thread: Thread | null;
  /** There was no change to review. */
  nothingToDo: boolean;
}

/** One attempt at an assignment, in one place. */
export interface Job extends Assignment {
  run: Run;
  site: Site;
  candidate: string | null;
  outcome: Outcome;
  commandHome(): CommandHome;
}

export const emptyOutcome = (): Outcome => ({
  answer: null,
  output: null,
  tests: null,
  review: null,
  candidates: null,
  thread: null,
  nothingToDo: false,
});

export function createJob(
  run: Run,
  site: Site,
  assignment: Assignment,
  outcome: Outcome,
  candidate: string | null = null,
): Job {
  let home: CommandHome | undefined;
  // Shared by the set-up and test commands, so that what one caches the other finds.
  const commandHome = (): CommandHome => {
    home ??= createCommandHome(run, site);
    return home;
  };
  return { ...assignment, run, site, candidate, outcome, commandHome };
}

export const briefingFor = (capability: Capability, access: Access): string =>
  prompt(access === 'edit' ? 'edit' : 'read-only', { guidance: CAPABILITIES[capability].guidance });

export function openThread(
  { run, site, candidate, memory }: Job,
  lane: Lane,
  role: Role,
  capability: Capability = run.plan.route.capability,
): Thread {
  const access: Access = role === 'write' ? 'edit' : 'read_only';
  const briefing = briefingFor(capability, access);
  // A reviewer of this run's change comes to it fresh.
  const fresh = role === 'review' && run.plan.route.access === 'edit';
  return new Thread(run, site, { lane, role, access, briefing, candidate, memory: fresh ? undefined : memory });
}
