import { paragraphs, prompt } from '../catalog/prompts.ts';
import { SwitchError } from '../result/errors.ts';
import type { Lane } from '../routing/failover.ts';
import type { Thread } from '../steps/thread.ts';
import { type Job, openThread } from './job.ts';
import { taskPrompt } from './material.ts';
import { validated } from './repair.ts';

/** Puts the task to a read-only thread. When the capability was only guessed, the agent may say that the guess was wrong. */
export async function ask(
  { run, task, material, outcome }: Job,
  thread: Thread,
  instruction: string | undefined,
): Promise<string> {
  const { inferred, route } = run.plan;
  outcome.thread = thread;
  const answer = await thread.send(
    paragraphs(taskPrompt(run, task, material), instruction, inferred && prompt('needs-edit')),
  );
  outcome.answer = answer;
  const lines = answer.trim().split('\n');
  const objection = inferred && [lines[0], lines.at(-1)].find((line) => /^[\s*`]*NEEDS_EDIT\b/.test(line ?? ''));
  if (objection) {
    const message = `the task was read as ${route.capability}, which is read-only, and the agent says that it needs edits: ${objection.replace(/^.*?NEEDS_EDIT\W*/, '')}`;
    throw new SwitchError(
      'NEEDS_EDIT',
      message,
      'run it again with --capability write_code (or fix_error, refactor, write_tests, write_docs)',
    );
  }
  return answer;
}

export async function answerTask(job: Job, lane: Lane): Promise<void> {
  const { outcome, format } = job;
  const thread = openThread(job, lane, 'answer');
  const first = await ask(job, thread, format?.instruction);
  if (format) {
    const { answer, value } = await validated(thread, first, format);
    Object.assign(outcome, { answer, output: value });
  } else if (!first.trim()) throw silence(thread);
}

export function silence({ denied, target }: Thread): SwitchError {
  const { name } = target.agent.definition;
  if (denied.length > 0)
    return new SwitchError(
      'PERMISSION_DENIED',
      `${name} was refused ${[...new Set(denied)].join(', ')} and got nothing done`,
      'keep the task inside the project; for files elsewhere, pass them with --context',
    );
  return new SwitchError(
    'AGENT_FAILED',
    `${name} ended with an empty answer and no change`,
    'run it again, or try another --model',
  );
}
