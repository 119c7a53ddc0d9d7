import { env } from 'node:process';
import type { ErrorCode, RunEvent, RunOptions, RunResult } from '../generated/types.ts';
import * as errors from './result/errors.ts';
import * as entry from './run/entry.ts';

export type {
  Candidate,
  Capability,
  ChangedFile,
  Changes,
  ErrorCode,
  Finding,
  ResultError,
  Review,
  Route,
  RunData,
  RunEvent,
  RunOptions,
  RunResult,
  Step,
  Tests,
  Tier,
  Usage,
  Warning,
} from '../generated/types.ts';

// The published declarations are this file's and the generated ones, so no signature here may name an inner type.

/** The flags of `cli-switch run`, and what only a program can pass. */
export interface RunRequest extends RunOptions {
  /** Instead of `process.env`: the key, the relay, HOME and PATH. */
  env?: Record<string, string | undefined>;
  /** Ends the run with CANCELLED; the patch so far is saved. */
  signal?: AbortSignal;
  /** Called with each event as it happens, with secrets masked. */
  onEvent?(event: RunEvent): void;
  /** Like `context`, without files. */
  material?: { name: string; text: string }[];
  /** Allows no edits, whatever the task asks. */
  read_only?: boolean;
  /** What relative paths start from, instead of `process.cwd()`. */
  base_dir?: string;
}

// Under Jest, the caller's process.env is the imported one and not this bundle's global.
const withEnv = (request: RunRequest): RunRequest => ({ ...request, env: request?.env ?? env });

/** Runs a task. Never rejects: a failure is a result with `ok: false`. */
export const run = (request: RunRequest): Promise<RunResult> => entry.run(withEnv(request));

/** The route that `run` would take. Uses no network, starts no agent and writes nothing. Never rejects. */
export const plan = (request: RunRequest): Promise<RunResult> => entry.plan(withEnv(request));

/** The exit code that the CLI gives for an error. */
export const exitCodeOf: (code: ErrorCode) => number = errors.exitCodeOf;
