import type { ResultError, Warning } from '../../generated/types.ts';

export interface Envelope<Data = unknown> {
  schema_version: 1;
  ok: boolean;
  error: ResultError | null;
  warnings: Warning[];
  data: Data | null;
}

export function envelope<Data>(
  data: Data | null,
  error: ResultError | null = null,
  warnings: Warning[] = [],
): Envelope<Data> {
  return { schema_version: 1, ok: error === null, error, warnings, data };
}

/** Why the patch was rejected, if it was: as the error, or as a warning behind an earlier one. Such a patch may hold a secret. */
export const patchRejection = ({ error, warnings }: Pick<Envelope, 'error' | 'warnings'>): Warning | undefined =>
  [...(error ? [error] : []), ...warnings].find(({ code }) => code === 'PATCH_REJECTED');
