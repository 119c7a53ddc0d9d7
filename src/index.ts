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
export { exitCodeOf } from './result/errors.ts';
export { plan, run } from './run/entry.ts';
export type { RunRequest } from './run/request.ts';
