import shape from '../../generated/shapes/review.ts';
import type { Review, ReviewAnswer } from '../../generated/types.ts';
import { prompt } from '../catalog/prompts.ts';
import { type AnswerFormat, checkJson } from './answer.ts';
import { isRecord, tidy } from './conform.ts';

/** Reads `High` as `high` and "12" as 12, and takes a place that was left out as none. */
function tidyReview(value: unknown): unknown {
  const review = tidy(shape.schema, value);
  if (!isRecord(review) || !Array.isArray(review.findings)) return review;
  const findings = review.findings.map((finding) =>
    isRecord(finding)
      ? { ...finding, file: finding.file || null, line: Number.parseInt(String(finding.line), 10) || null }
      : finding,
  );
  return { ...review, findings };
}

export function reviewFormat(workspaceRoot: string): AnswerFormat<Review> {
  const fromRoot = (file: string): string =>
    file.startsWith(`${workspaceRoot}/`) ? file.slice(workspaceRoot.length + 1) : file.replace(/^\.\//, '');
  return {
    instruction: prompt('review'),
    check(answer) {
      const checked = checkJson<ReviewAnswer>(answer, shape.validate, tidyReview);
      if ('problems' in checked) return checked;
      const { verdict, summary, findings } = checked.value;
      return {
        value: {
          verdict,
          summary,
          reviewers: 1,
          findings: findings.map(({ severity, file, line, message }) => ({
            severity,
            file: file && fromRoot(file),
            line,
            message,
            agreed: 1,
          })),
        },
      };
    },
  };
}
