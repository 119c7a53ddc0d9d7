import type { Finding, Review, RunOptions } from '../../generated/types.ts';
import { type SwitchError, toSwitchError } from '../result/errors.ts';
import { SEVERITIES } from '../result/vocabulary.ts';
import type { Lane } from '../routing/failover.ts';
import { warn } from '../steps/run.ts';
import { answerTask } from './answer.ts';
import { candidateId, describeCandidate } from './candidate.ts';
import { emptyOutcome, type Job } from './job.ts';
import { countAtOrAbove, reviewOnce } from './review.ts';

const FOCUSES = [
  'correctness: logic, edge cases and error handling',
  'security: untrusted input, secrets and permissions',
  'tests and compatibility: what is untested, and what breaks for callers',
  'performance, concurrency and resource use',
  'design: needless complexity, duplication and unclear names',
];
const NEARBY_LINES = 3;

interface Seat {
  job: Job;
  error: SwitchError | null;
}

/** Runs read-only members side by side, and records each as a candidate. Throws when none of them finishes. */
async function convene(
  job: Job,
  members: Lane[],
  work: (member: Job, lane: Lane, at: number) => Promise<unknown>,
): Promise<Seat[]> {
  const { run, outcome } = job;
  const seats = await Promise.all(
    members.map(async (lane, at) => {
      const member = { ...job, candidate: candidateId(lane, at), outcome: emptyOutcome() };
      const error = await work(member, lane, at).then(() => null, toSwitchError);
      return { job: member, lane, error };
    }),
  );
  outcome.candidates = seats.map(({ job: member, lane, error }) =>
    describeCandidate(member, lane, { error, chosen: !error, changes: null }),
  );
  run.signal.throwIfAborted();
  if (seats.every(({ error }) => error)) throw seats[0]?.error;
  for (const { job: member, error } of seats)
    if (error) warn(run, 'MEMBER_FAILED', `${member.candidate} failed with ${error.code}: ${error.message}`);
  return seats;
}

const wordsOf = ({ message }: Finding): Set<string> => new Set(message.toLowerCase().match(/[\p{L}\p{N}_]{4,}/gu));

function isSameFinding(a: Finding, b: Finding): boolean {
  if (a.file !== b.file) return false;
  if (a.line !== null && a.line === b.line) return true;
  const [first, second] = [wordsOf(a), wordsOf(b)];
  const shared = [...first].filter((word) => second.has(word)).length;
  const nearby = a.line === null || b.line === null || Math.abs(a.line - b.line) <= NEARBY_LINES;
  return nearby && (a.message === b.message || shared * 2 > Math.min(first.size, second.size));
}

function mergeFindings(reviews: Review[]): Finding[] {
  const rank = ({ severity }: Finding): number => SEVERITIES.indexOf(severity);
  const groups: Finding[][] = [];
  for (const { findings } of reviews) {
    // A reviewer cannot agree with itself.
    const open = new Set(groups);
    for (const finding of findings) {
      const group = [...open].find((each) => each.some((other) => isSameFinding(other, finding)));
      if (group && open.delete(group)) group.push(finding);
      else groups.push([finding]);
    }
  }
  const merged = groups.map((group) => {
    const gravest = group.reduce((a, b) => (rank(b) > rank(a) ? b : a));
    // Each wording is kept: two reviewers may see different faults in one line.
    return {
      ...gravest,
      message: [...new Set([gravest, ...group].map(({ message }) => message))].join('\n'),
      agreed: group.length,
    };
  });
  return merged.sort((a, b) => rank(b) - rank(a) || b.agreed - a.agreed);
}

function mergeReviews(reviews: Review[], seats: number, consensus: RunOptions['consensus']): Review {
  const approvals = reviews.filter(({ verdict }) => verdict === 'approve').length;
  const approved = consensus === 'majority' ? approvals > seats / 2 : approvals === seats;
  const summary = [
    `${approvals} of ${seats} reviewers approve.`,
    ...new Set(reviews.map((review) => review.summary)),
  ].join('\n');
  return {
    verdict: approved ? 'approve' : 'request_changes',
    summary,
    reviewers: reviews.length,
    findings: mergeFindings(reviews),
  };
}

/** A member that fails counts against approval. */
export async function reviewByPanel(job: Job, members: Lane[]): Promise<Review> {
  const focus = (at: number): string =>
    `Others review this too. Report any defect, but look hardest at ${FOCUSES[at % FOCUSES.length]}.`;
  const seats = await convene(job, members, (member, lane, at) => reviewOnce(member, lane, focus(at)));
  const review = mergeReviews(
    seats.flatMap((seat) => seat.job.outcome.review ?? []),
    seats.length,
    job.options.consensus,
  );
  Object.assign(job.outcome, { review, answer: review.summary });
  // The findings of a reviewer that never finished may be the ones that --fail-on is for.
  const failure = seats.find(({ error }) => error)?.error;
  if (
    failure &&
    job.options.fail_on &&
    review.verdict !== 'approve' &&
    countAtOrAbove(review, job.options.fail_on) === 0
  )
    throw failure;
  return review;
}

export async function answerByPanel(job: Job, members: Lane[], lead: Lane): Promise<void> {
  const seats = await convene(job, members, (member, lane) => answerTask({ ...member, format: null }, lane));
  const answers = seats
    .filter(({ error }) => !error)
    .map(({ job: { candidate, outcome } }) => ({
      name: `the answer of ${candidate}; check it against the others and the code, and give one answer`,
      text: outcome.answer ?? '',
    }));
  await answerTask(
    { ...job, material: [...job.material, ...answers] },
    members[seats.findIndex(({ error }) => !error)] ?? lead,
  );
}
