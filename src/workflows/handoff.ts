import { paragraphs, prompt } from '../catalog/prompts.ts';
import type { Lane } from '../routing/failover.ts';
import { idOf } from '../routing/target.ts';
import { silence } from './answer.ts';
import { type Job, openThread } from './job.ts';
import { type Material, taskPrompt } from './material.ts';

/** Runs every agent but the last, and returns the job as the last one gets it. */
export async function leadUp(job: Job, earlier: Lane[], planner: Lane | null): Promise<Job> {
  const { run, site, task, outcome } = job;
  const edits = run.plan.route.access === 'edit';
  let handed: Material[] = [];
  for (const lane of planner ? [planner] : earlier) {
    const thread = planner
      ? openThread(job, lane, 'plan', 'analyze')
      : openThread(job, lane, edits ? 'write' : 'answer');
    outcome.thread = thread;
    outcome.answer = await thread.send(
      paragraphs(taskPrompt(run, task, [...job.material, ...handed]), planner && prompt('plan')),
    );
    const diff =
      !planner && edits && (await site.workspace?.diff(await site.workspace.start, await site.workspace.snapshot()));
    if (!outcome.answer.trim() && !diff) throw silence(thread);
    const name = planner
      ? 'a plan for you to follow'
      : `the answer of ${idOf(thread.target)}, which had this task before you; continue from it`;
    handed = [
      { name, text: outcome.answer },
      ...(diff ? [{ name: 'the changes so far, already in the files', text: diff }] : []),
    ];
  }
  return { ...job, material: [...job.material, ...handed] };
}
