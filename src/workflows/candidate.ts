import type { Candidate } from '../../generated/types.ts';
import { type SwitchError, toResultError } from '../result/errors.ts';
import type { Lane } from '../routing/failover.ts';
import { idOf } from '../routing/target.ts';
import type { Job } from './job.ts';

export const candidateId = (lane: Lane, at: number): string => `${at + 1}-${idOf(lane.target)}`;

export function describeCandidate(
  { candidate, outcome }: Job,
  lane: Lane,
  { error, chosen, changes }: Pick<Candidate, 'chosen' | 'changes'> & { error: SwitchError | null },
): Candidate {
  const { answer, tests, review, thread } = outcome;
  const target = thread?.target ?? lane.target;
  return {
    id: candidate ?? '',
    agent: idOf(target),
    model: target.model,
    chosen,
    error: error && toResultError(error),
    answer,
    changes,
    tests,
    review,
  };
}
