import type { Review, Tests } from '../../generated/types.ts';
import { fenced, paragraphs, prompt } from '../catalog/prompts.ts';
import { findingLine } from '../report/findings.ts';
import { SwitchError } from '../result/errors.ts';
import type { Lane } from '../routing/failover.ts';
import { CommandFailure, createCommandHome, runCommand } from '../steps/command-step.ts';
import { reviewFormat } from '../validation/review-format.ts';
import { type Job, openThread } from './job.ts';
import { type Material, taskPrompt } from './material.ts';
import { validated } from './repair.ts';

export interface Failure {
  error: SwitchError;
  /** For the writer. */
  feedback: string;
}

export type Gate = (round: number) => Promise<Failure | null>;

export async function setUp({ run, site, candidate, commandHome }: Job): Promise<void> {
  const { setup_command: command, setup_env: passEnv } = run.settings.config.execution;
  if (!command) return;
  // A token that it saves under HOME must not reach the tests, which the agent can rewrite.
  const home = passEnv.length > 0 ? createCommandHome(run, site) : commandHome();
  await runCommand(run, site, { role: 'setup', round: 0, candidate }, { command, home, passEnv });
}

export const testOutput = ({ command, exit_code: exitCode, output_tail: text }: Tests): Material => ({
  name: `the output of \`${command}\`, which exited with ${exitCode}`,
  text,
});

export function testGate({ run, site, candidate, outcome, commandHome }: Job, command: string): Gate {
  return async (round) => {
    try {
      outcome.tests = await runCommand(run, site, { role: 'test', round, candidate }, { command, home: commandHome() });
      return null;
    } catch (thrown) {
      if (!(thrown instanceof CommandFailure)) throw thrown;
      outcome.tests = thrown.outcome;
      const { name, text } = testOutput(thrown.outcome);
      return {
        error: thrown,
        feedback: paragraphs(prompt('tests-failed'), `This is the end of ${name}:`, fenced(text)),
      };
    }
  };
}

export const rejection = (review: Review): SwitchError =>
  new SwitchError(
    'REVIEW_REJECTED',
    `the reviewer requests changes: ${review.summary}`,
    'read review.findings in the result; the work so far is in the patch',
  );

export function reviewGate(job: Job, lane: Lane): Gate {
  const { run, site, outcome } = job;
  return async (round) => {
    const { workspace } = site;
    const diff = await workspace?.diff(await workspace.start, await workspace.snapshot());
    if (!diff) return null;
    const reviewer = openThread(job, lane, 'review', 'review_code');
    const format = reviewFormat(site.root);
    const material = [
      { name: 'the change', text: diff },
      { name: "the writer's account, which may be wrong", text: outcome.answer ?? '' },
      ...job.material,
    ];
    const answer = await reviewer.send(
      paragraphs(prompt('review-change'), taskPrompt(run, job.task, material), format.instruction),
      round,
    );
    const { value: review } = await validated(reviewer, answer, format);
    outcome.review = review;
    if (review.verdict === 'approve') return null;
    return {
      error: rejection(review),
      feedback: paragraphs(
        prompt('changes-requested'),
        fenced([review.summary, ...review.findings.map(findingLine)].join('\n')),
      ),
    };
  };
}
