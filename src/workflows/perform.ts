import type { Lane } from '../routing/failover.ts';
import { warn } from '../steps/run.ts';
import { answerTask } from './answer.ts';
import { runCompetition } from './competition.ts';
import { setUp, testGate, testOutput } from './gates.ts';
import { leadUp } from './handoff.ts';
import type { Job } from './job.ts';
import { answerByPanel, reviewByPanel } from './panel.ts';
import { changesToReview, enforceSeverity, reviewOnce } from './review.ts';
import { writeUntilAccepted } from './write.ts';

/** The job as its last agent gets it, after any who come before in a handoff. */
async function handedOver(job: Job): Promise<[Job, Lane]> {
  const { members, planner, lead, route } = job.run.plan;
  if (!route.workflow.includes('handoff')) return [job, lead];
  return [await leadUp(job, members.slice(0, -1), planner), members.at(-1) ?? lead];
}

const inParallel = (job: Job): boolean => job.run.plan.route.workflow.includes('orchestrator');

async function edit(job: Job): Promise<void> {
  const { members, reviewer } = job.run.plan;
  if (inParallel(job) && reviewer) return runCompetition(job, members, reviewer);
  await setUp(job);
  return writeUntilAccepted(...(await handedOver(job)));
}

async function answer(job: Job): Promise<void> {
  const { members, lead } = job.run.plan;
  return inParallel(job) ? answerByPanel(job, members, lead) : answerTask(...(await handedOver(job)));
}

async function review(bare: Job): Promise<void> {
  const { run, options, outcome, format } = bare;
  const changes = await changesToReview(bare);
  if (options.base && changes.length === 0) {
    outcome.nothingToDo = true;
    return warn(
      run,
      'NOTHING_TO_REVIEW',
      `nothing has changed since the merge-base with ${options.base}, so there is no verdict`,
    );
  }
  const job = { ...bare, material: [...changes, ...bare.material] };
  if (format) return answer(job);
  enforceSeverity(
    await (inParallel(job) ? reviewByPanel(job, run.plan.members) : reviewOnce(...(await handedOver(job)))),
    options.fail_on,
  );
}

/** The verdict is the command's; the agent only explains it. */
async function runTests(job: Job, command: string): Promise<void> {
  await setUp(job);
  const failure = await testGate(job, command)(0);
  const material = [...job.material, ...(job.outcome.tests ? [testOutput(job.outcome.tests)] : [])];
  await answer({ ...job, material }).catch((thrown) => {
    if (!failure || job.run.signal.aborted || thrown.code === 'NEEDS_EDIT') throw thrown;
    warn(job.run, 'NO_EXPLANATION', `the agent could not explain the failure: ${thrown.message}`);
  });
  if (failure) throw failure.error;
}

export function perform(job: Job): Promise<void> {
  const { route, testCommand } = job.run.plan;
  if (route.access === 'edit') return edit(job);
  if (route.capability === 'review_code') return review(job);
  return testCommand ? runTests(job, testCommand) : answer(job);
}
