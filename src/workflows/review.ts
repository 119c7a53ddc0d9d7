import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Review, Severity } from '../../generated/types.ts';
import { paragraphs } from '../catalog/prompts.ts';
import { SwitchError } from '../result/errors.ts';
import { checkSize } from '../result/limits.ts';
import { SEVERITIES } from '../result/vocabulary.ts';
import type { Lane } from '../routing/failover.ts';
import { reviewFormat } from '../validation/review-format.ts';
import { reviewDiff } from '../workspace/review-diff.ts';
import { ask } from './answer.ts';
import { type Job, openThread } from './job.ts';
import type { Material } from './material.ts';
import { validated } from './repair.ts';

const MOST_WORDS = 500;

/** The diff to review: against --base, else none when material was given, else the uncommitted changes. */
export async function changesToReview({ run, options, material }: Job): Promise<Material[]> {
  const { project, env } = run.settings;
  if (!options.base && (material.length > 0 || !project.git)) return [];
  const text = await reviewDiff(project, options.base ?? null, { env, scratchDir: run.scratchDir });
  const name = options.base ? `the changes since the merge-base with ${options.base}` : 'the uncommitted changes';
  checkSize('context', text.length, name);
  return text ? [{ name, text }] : [];
}

/** A task that holds code, or names a file or folder. */
function namesSubject({ subject: task, site }: Job): boolean {
  const words = task.split(/[\s"'`(),;:]+/, MOST_WORDS).map((word) => word.replace(/[.?!]+$/, ''));
  return task.includes('\n') || words.some((word) => word && word.length < 256 && existsSync(resolve(site.cwd, word)));
}

export async function reviewOnce(job: Job, lane: Lane, focus?: string): Promise<Review> {
  const thread = openThread(job, lane, 'review');
  const format = reviewFormat(job.site.root);
  const first = await ask(job, thread, paragraphs(focus, format.instruction));
  const { answer, value: review } = await validated(thread, first, format);
  const sawSomething =
    job.material.length > 0 || thread.toolUses > 0 || job.memory.turns.length > 0 || namesSubject(job);
  if (!sawSomething && review.verdict === 'approve') {
    throw new SwitchError(
      'USAGE',
      'there is nothing to review: no diff, no uncommitted change, and no file that the task names',
      'give --base REF, pipe a diff, or name a file',
    );
  }
  Object.assign(job.outcome, { answer, review });
  return review;
}

export const countAtOrAbove = ({ findings }: Review, threshold: Severity): number =>
  findings.filter(({ severity }) => SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(threshold)).length;

export function enforceSeverity(review: Review, threshold: Severity | undefined): void {
  if (!threshold) return;
  const count = countAtOrAbove(review, threshold);
  if (count > 0)
    throw new SwitchError(
      'REVIEW_REJECTED',
      `${count} finding${count === 1 ? ' is' : 's are'} at or above ${threshold}`,
      'read review.findings in the result',
    );
}
