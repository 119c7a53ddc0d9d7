import type { ErrorCode, ResultError } from '../../../generated/types.ts';
import { exitCodeOf, toResultError } from '../../result/errors.ts';

const STATUSES: Partial<Record<ErrorCode, number>> = {
  USAGE: 400,
  CONTEXT_OVERFLOW: 400,
  BUDGET_EXCEEDED: 402,
  PERMISSION_DENIED: 403,
  RUN_NOT_FOUND: 404,
  WORKSPACE_BUSY: 409,
  INPUT_TOO_LARGE: 413,
  RATE_LIMITED: 429,
  QUOTA_EXCEEDED: 429,
  INTERNAL: 500,
  CONFIG_INVALID: 500,
  PROJECT_UNTRUSTED: 500,
  AGENT_FAILED: 502,
  // Not 401 or 404: the relay refused the server's key or model, not the client's.
  AUTH_FAILED: 502,
  MODEL_NOT_FOUND: 502,
  GATEWAY_INCOMPATIBLE: 502,
  GATEWAY_UNAVAILABLE: 503,
  CANCELLED: 503,
  TIMEOUT: 504,
};
const TYPES: Record<number, string> = { 401: 'authentication_error', 403: 'permission_error', 429: 'rate_limit_error' };
const MACHINE_LACKS_SOMETHING = 3;

/** A failure in the form of OpenAI's API. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;
  param: string | null = null;
  /** OpenAI's clients repeat a request after most 5xx answers unless they are told not to. */
  retryable = false;
  runId: string | null = null;

  constructor(
    status: number,
    code: string,
    message: string,
    more: Partial<Pick<ApiError, 'param' | 'retryable' | 'runId'>> = {},
  ) {
    super(message);
    this.status = status;
    this.code = code;
    Object.assign(this, more);
  }

  get body() {
    const type = TYPES[this.status] ?? (this.status < 500 ? 'invalid_request_error' : 'server_error');
    return { error: { message: this.message, type, param: this.param, code: this.code, run_id: this.runId } };
  }
}

export function fromResultError(
  { code, message, hint, retryable }: ResultError,
  runId: string | null = null,
): ApiError {
  const status = STATUSES[code] ?? (exitCodeOf(code) === MACHINE_LACKS_SOMETHING ? 503 : 422);
  return new ApiError(status, code, `${message}; ${hint}`, { retryable, runId });
}

export const toApiError = (thrown: unknown): ApiError =>
  thrown instanceof ApiError ? thrown : fromResultError(toResultError(thrown));
