import type { Capability, ErrorCode, ResultError, RunResult, Tier, Warning } from '../../generated/types.ts';
import type { Watcher } from '../batch/pool.ts';
import { SwitchError, toResultError } from '../result/errors.ts';
import { type Bench, requestFor } from './bench.ts';
import { type Check, runCheck, withProject } from './check.ts';
import type { BenchmarkTask } from './suite.ts';

export interface Contestant {
  agent: string;
  tier: Tier;
  model: string;
}

export interface Trial extends Contestant {
  task: string;
  capability: Capability;
  /** `unmeasured` says nothing of the agent: the relay, the budget or the machine ended the trial. */
  outcome: 'passed' | 'failed' | 'unmeasured';
  run_id: string | null;
  duration_ms: number;
  cost_usd: number | null;
  error: ResultError | null;
  warnings: Warning[];
  check: Check | null;
}

const AGENTS_OWN_FAULTS: ErrorCode[] = [
  'AGENT_FAILED',
  'PERMISSION_DENIED',
  'OUTPUT_INVALID',
  'PATCH_REJECTED',
  'CONTEXT_OVERFLOW',
  'TIMEOUT',
];
// The shell's codes for a command that it cannot find or start.
const CANNOT_RUN: unknown[] = [126, 127];

const UNCONFINED_CHECK = { code: 'NO_SANDBOX', message: 'there is no OS sandbox, so checks run with your own access' };

/** A check that cannot fail, or cannot run, would be paid for and measure nothing. */
export async function requireSoundCheck(bench: Bench, task: BenchmarkTask): Promise<void> {
  const { passed, exit_code: exitCode, output_tail: output } = await runCheck(bench, task, null);
  if (passed)
    throw new SwitchError(
      'CONFIG_INVALID',
      `the check of ${task.name} passes before any work is done`,
      'make it fail until the task is solved',
    );
  if (CANNOT_RUN.includes(exitCode))
    throw new SwitchError(
      'CONFIG_INVALID',
      `the check of ${task.name} cannot run: ${output.trim()}`,
      'install what it needs; start a script of the task with its interpreter, as in: sh check.sh',
    );
}

/** Under run_tests, failing tests are the subject of the task; what counts is whether the agent got to report on them. */
function errorOf({ error, data }: RunResult): ResultError | null {
  if (error?.code !== 'TESTS_FAILED') return error;
  return data?.steps.findLast(({ agent }) => agent)?.error ?? null;
}

export async function runTrial(
  bench: Bench,
  task: BenchmarkTask,
  contestant: Contestant,
  watcher?: Watcher,
): Promise<Trial> {
  const { pool } = bench;
  const { name, capability } = task;
  const { agent, tier } = contestant;
  const label = `${name} on ${agent}, ${tier}`;
  const trial: Trial = {
    ...{ task: name, capability, ...contestant, outcome: 'unmeasured' },
    ...{ run_id: null, duration_ms: 0, cost_usd: null, error: null, warnings: [], check: null },
  };
  const { obstacle } = pool;
  if (obstacle) return { ...trial, error: toResultError(obstacle) };
  try {
    const result = await withProject(bench, task, (root) =>
      pool.run(label, { ...requestFor(bench, task, root), capability, agent, tier }, watcher),
    );
    const { data, warnings } = result;
    Object.assign(trial, { error: errorOf(result), warnings });
    if (data)
      Object.assign(trial, { run_id: data.run_id, duration_ms: data.duration_ms, cost_usd: data.usage.cost_usd });
    if (!trial.error) trial.check = await runCheck(bench, task, result);
    if (trial.check && data?.protections.sandbox === 'none') trial.warnings.push(UNCONFINED_CHECK);
    if (trial.check?.passed) trial.outcome = 'passed';
    else if (!trial.error || AGENTS_OWN_FAULTS.includes(trial.error.code)) trial.outcome = 'failed';
  } catch (thrown) {
    trial.error = toResultError(thrown);
  }
  watcher?.ended(label, `${trial.outcome}${trial.error ? ` (${trial.error.code})` : ''}`);
  return trial;
}

/** A failed check is a finding; only a trial that could not be measured fails the benchmark. */
export function unmeasuredError(trials: Trial[]): ResultError | null {
  const errors = trials.flatMap(({ outcome, error }) => (outcome === 'unmeasured' && error) || []);
  const cause = errors.find(({ code }) => code !== 'CANCELLED') ?? errors[0];
  return cause
    ? { ...cause, message: `${errors.length} of ${trials.length} runs were not measured: ${cause.message}` }
    : null;
}
