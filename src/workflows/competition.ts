import { join } from 'node:path';
import type { Candidate, Review } from '../../generated/types.ts';
import { type SwitchError, toSwitchError } from '../result/errors.ts';
import { SEVERITIES } from '../result/vocabulary.ts';
import type { Lane } from '../routing/failover.ts';
import { warn } from '../steps/run.ts';
import { siteOf } from '../steps/site.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { acceptChanges } from './acceptance.ts';
import { candidateId, describeCandidate } from './candidate.ts';
import { reviewGate, setUp } from './gates.ts';
import { createJob, emptyOutcome, type Job } from './job.ts';
import { writeUntilAccepted } from './write.ts';

interface Entry {
  job: Job;
  lane: Lane;
  changes: Candidate['changes'];
  error: SwitchError | null;
}

const isContender = ({ error, changes }: Entry): boolean => !error && Boolean(changes?.patch_file);

// One finding outweighs several of the next lower severity.
const findingWeight = (review: Review | null): number =>
  (review?.findings ?? []).reduce((sum, { severity }) => sum + 4 ** SEVERITIES.indexOf(severity), 0);

const linesChanged = ({ changes }: Entry): number =>
  (changes?.files ?? []).reduce((sum, { additions, deletions }) => sum + (additions ?? 0) + (deletions ?? 0), 0);

async function compete(job: Job, lane: Lane, workspace: Workspace): Promise<Entry> {
  let error = await setUp(job)
    .then(() => writeUntilAccepted(job, lane))
    .then(() => null, toSwitchError);
  const changes = await workspace.savePatch(join(job.recordDir, `candidate-${job.candidate}.patch`));
  error ??= await acceptChanges(job, changes).then(() => null, toSwitchError);
  return { job, lane, changes, error };
}

async function judge(entry: Entry, reviewer: Lane): Promise<void> {
  if (entry.job.outcome.review) return;
  entry.error = await reviewGate(entry.job, reviewer)(0).then((failure) => failure?.error ?? null, toSwitchError);
}

/** Each member works in its own fork. The tests, then a reviewer, then the smaller change pick the patch that is returned. */
async function winningPatch(job: Job, parent: Workspace, members: Lane[], reviewer: Lane): Promise<string | null> {
  const { run, outcome } = job;
  const forks: Workspace[] = [];
  try {
    const starts: (() => Promise<Entry>)[] = [];
    for (const [at, lane] of members.entries()) {
      const id = candidateId(lane, at);
      const fork = await parent.fork(id);
      forks.push(fork);
      starts.push(() => compete(createJob(run, siteOf(fork), job, emptyOutcome(), id), lane, fork));
    }
    const settled = await Promise.allSettled(starts.map((start) => start()));
    const entries = settled.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : []));
    if (entries.length === 0) throw settled.find((each) => each.status === 'rejected')?.reason;
    const contenders = entries.filter(isContender);
    // A lone contender that nothing has tested must not win by default.
    if (contenders.length > 1 || !run.plan.testCommand)
      await Promise.all(contenders.map((entry) => judge(entry, reviewer)));
    const [best] = entries
      .filter(isContender)
      .sort(
        (a, b) =>
          findingWeight(a.job.outcome.review) - findingWeight(b.job.outcome.review) ||
          linesChanged(a) - linesChanged(b),
      );
    const winner = run.signal.aborted ? undefined : best;
    // With no winner, a failure says more than a member that did nothing.
    const shown = winner ?? contenders[0] ?? entries.find(({ error }) => error) ?? entries[0];
    Object.assign(outcome, shown?.job.outcome, {
      candidates: entries.map((entry) =>
        describeCandidate(entry.job, entry.lane, { ...entry, chosen: entry === winner }),
      ),
    });
    const patches = entries.flatMap(({ changes }) => changes?.patch_file ?? []);
    if (!winner && patches.length > 0)
      warn(run, 'NO_WINNER', `nothing was delivered; the members' work is in ${patches.join(' and ')}`);
    run.signal.throwIfAborted();
    if (shown?.error) throw shown.error;
    return winner?.changes?.patch_file ?? null;
  } finally {
    await Promise.all(forks.map((fork) => fork.close()));
  }
}

export async function runCompetition(job: Job, members: Lane[], reviewer: Lane): Promise<void> {
  const { workspace } = job.site;
  if (!workspace) throw new Error('a competition needs a workspace');
  // No member works here, so what changes meanwhile is the user's: neither to be reported nor rolled back.
  const patch = await workspace.unrecorded(() => winningPatch(job, workspace, members, reviewer));
  if (patch) await workspace.applyPatch(patch);
}
