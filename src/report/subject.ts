import type { RunData, RunResult } from '../../generated/types.ts';
import type { Envelope } from '../result/envelope.ts';

export type NamedResult = RunResult & { id: string };

/** The result of a run or of a batch. */
export type Published = Envelope<RunData | { results: NamedResult[] }>;

/** What a report is about. A batch has `tasks` instead of `data`. */
export type Subject = RunResult & { tasks?: NamedResult[] };

export const subjectOf = ({ data, ...ending }: Published): Subject =>
  data && 'results' in data ? { ...ending, data: null, tasks: data.results } : { ...ending, data };
