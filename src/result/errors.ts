import type { ErrorCode, ResultError } from '../../generated/types.ts';

const EXIT_CODES: Record<ErrorCode, number> = {
  AGENT_FAILED: 1,
  PERMISSION_DENIED: 1,
  SETUP_FAILED: 1,
  TESTS_FAILED: 1,
  REVIEW_REJECTED: 1,
  OUTPUT_INVALID: 1,
  PATCH_REJECTED: 1,
  APPLY_CONFLICT: 1,
  NO_CHANGES: 1,
  NEEDS_EDIT: 1,
  CONTEXT_OVERFLOW: 1,
  BUDGET_EXCEEDED: 1,
  INTERNAL: 1,
  USAGE: 2,
  CONFIG_INVALID: 2,
  PROJECT_UNTRUSTED: 2,
  INPUT_TOO_LARGE: 2,
  RUN_NOT_FOUND: 2,
  AGENT_NOT_FOUND: 3,
  NO_CREDENTIALS: 3,
  NOT_A_REPOSITORY: 3,
  SANDBOX_UNAVAILABLE: 3,
  NOT_READY: 3,
  AUTH_FAILED: 4,
  QUOTA_EXCEEDED: 4,
  MODEL_NOT_FOUND: 4,
  GATEWAY_INCOMPATIBLE: 4,
  RATE_LIMITED: 75,
  GATEWAY_UNAVAILABLE: 75,
  WORKSPACE_BUSY: 75,
  TIMEOUT: 124,
  CANCELLED: 130,
};

export const exitCodeOf = (code: ErrorCode): number => EXIT_CODES[code];

export class SwitchError extends Error {
  readonly code: ErrorCode;
  readonly hint: string;

  constructor(code: ErrorCode, message: string, hint: string) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

export const messageOf = (thrown: unknown): string => (thrown instanceof Error ? thrown.message : String(thrown));

export const cancelled = (): SwitchError =>
  new SwitchError('CANCELLED', 'the run was interrupted', 'run it again to finish the task');

export function toSwitchError(thrown: unknown): SwitchError {
  if (thrown instanceof SwitchError) return thrown;
  const message = messageOf(thrown);
  const hint = /ENOSPC|no space left|out of diskspace/i.test(message)
    ? 'free some disk space and run it again'
    : 'check the machine with: cli-switch doctor; if it finds nothing, report this message';
  return new SwitchError('INTERNAL', message, hint);
}

/** A result's error, to be thrown on. */
export const throwable = ({ code, message, hint }: ResultError): SwitchError => new SwitchError(code, message, hint);

export function toResultError(thrown: unknown): ResultError {
  const { code, message, hint } = toSwitchError(thrown);
  return { code, message, hint, retryable: EXIT_CODES[code] === 75 };
}
