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
