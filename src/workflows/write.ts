import { paragraphs } from '../catalog/prompts.ts';
import type { Lane } from '../routing/failover.ts';
import type { Thread } from '../steps/thread.ts';
import { diffFormat, holdsDiff } from './diff-answer.ts';
import { type Failure, type Gate, reviewGate, testGate } from './gates.ts';
import { type Job, openThread } from './job.ts';
import { taskPrompt } from './material.ts';
import { validated } from './repair.ts';

async function firstFailure(gates: Gate[], round: number): Promise<Failure | null> {
  for (const gate of gates) {
    const failure = await gate(round);
    if (failure) return failure;
  }
  return null;
}

/** One turn of the writer. Under patch_only, a diff given instead of edits counts as the edits. */
async function writeTurn(
  { run, site, outcome, format, candidate }: Job,
  writer: Thread,
  request: string,
  round: number,
  before: string | undefined,
): Promise<void> {
  const answer = await writer.send(paragraphs(request, format?.instruction), round);
  outcome.answer = answer;
  const { workspace } = site;
  if (!workspace || run.plan.route.workspace !== 'patch_only' || candidate || !holdsDiff(answer)) return;
  if ((await workspace.snapshot()) !== (before ?? (await workspace.start))) return;
  outcome.answer = (await validated(writer, answer, diffFormat(workspace, run.scratchDir))).answer;
}

/** Writes, runs the gates in order, feeds the first failure back, and starts again from the first gate. */
export async function writeUntilAccepted(job: Job, lane: Lane): Promise<void> {
  const { run, site, outcome, options, format } = job;
  const { testCommand, reviewer, route } = run.plan;
  const gates = [
    ...(testCommand ? [testGate(job, testCommand)] : []),
    ...(reviewer && route.workflow.includes('write_review') ? [reviewGate(job, reviewer)] : []),
  ];
  const maxIterations = options.max_iterations ?? run.settings.config.loop.max_iterations;
  const writer = openThread(job, lane, 'write');
  outcome.thread = writer;

  await writeTurn(job, writer, taskPrompt(run, job.task, job.material), 0, undefined);
  let failure = await firstFailure(gates, 0);
  for (let round = 1; failure; round++) {
    if (round > maxIterations) throw failure.error;
    const before = await site.workspace?.snapshot();
    writer.escalate(failure.error);
    const { tests } = outcome;
    // A pass says nothing of a tree that is about to change.
    if (tests?.passed) outcome.tests = null;
    await writeTurn(job, writer, failure.feedback, round, before);
    if (before === undefined || before !== (await site.workspace?.snapshot())) {
      failure = await firstFailure(gates, round);
    } else {
      outcome.tests = tests;
      if (!writer.escalation(failure.error)) throw failure.error;
    }
  }
  if (!format) return;
  const { answer, value } = await validated(writer, outcome.answer ?? '', format);
  Object.assign(outcome, { answer, output: value });
}
