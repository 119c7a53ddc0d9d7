import type { ErrorCode } from '../../../generated/types.ts';
import { conceal } from '../../config/concealment.ts';
import type { SwitchError } from '../../result/errors.ts';

export interface Check {
  /** Such as `git` or `agent codex`. */
  name: string;
  /** `warn`: runs work, with a catch. `skip`: not in use, or not checked. */
  status: 'ok' | 'warn' | 'fail' | 'skip';
  message: string;
  fix: string | null;
  /** The error that a run would end with. */
  code: ErrorCode | null;
}

export const check = (name: string, status: Check['status'], message: string, fix: string | null = null): Check => ({
  name,
  status,
  // An agent's or a relay's complaint may quote a URL.
  message: conceal(message),
  fix,
  code: null,
});

export const problem = (
  name: string,
  { code, message, hint }: SwitchError,
  status: Check['status'] = 'fail',
): Check => ({
  ...check(name, status, message, hint),
  code,
});
