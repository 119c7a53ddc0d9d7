import type { ResultError, RunData, Usage, Warning } from '../../generated/types.ts';
import { oneLine } from '../report/printable.ts';
import { dollars, seconds, table } from '../report/table.ts';
import { envelope } from '../result/envelope.ts';
import { SwitchError, toResultError } from '../result/errors.ts';
import { addUsage, NO_USAGE, totalTokens } from '../result/usage.ts';
import type { Identity, TaskResult } from './folder.ts';

const STATES = ['planned', 'succeeded', 'skipped', 'failed', 'not_run'] as const;
const DETAIL_WIDTH = 120;
const NAMED_IDS = 10;

type State = (typeof STATES)[number];

/** The little that is held of each task while a batch runs; the whole result stays on disk until it is printed. */
export interface Row {
  id: string;
  state: State;
  error: ResultError | null;
  warnings: Warning[];
  usage: Usage;
  detail: string;
  load(): TaskResult;
}

export interface Summary extends Record<State, number> {
  total: number;
  usage: Usage;
}

function detailOf({ data, error }: TaskResult): string {
  if (error || !data) return oneLine(`${error?.code}: ${error?.message}`, DETAIL_WIDTH);
  const { route, status, missing, changes, duration_ms: duration, usage } = data;
  if (status === 'planned') {
    const lacking = missing?.[0] ? `; not ready: ${missing[0].message}` : '';
    return `${route.capability} → ${route.agent}, ${route.model} (${route.tier}); ${route.workflow.join(' + ')}, ${route.workspace}${lacking}`;
  }
  const changed = changes ? `files changed: ${changes.files.length}, ` : '';
  return `${route.agent}, ${changed}${seconds(duration)}, cost ${dollars(usage.cost_usd)}`;
}

export const rowOf = (result: TaskResult, state: State, load: () => TaskResult): Row => ({
  id: result.id,
  state,
  error: result.error,
  warnings: result.warnings,
  usage: result.data?.usage ?? NO_USAGE,
  detail: detailOf(result),
  load,
});

/** For a result that is not on disk. */
export const heldRow = (result: TaskResult, state: State): Row => rowOf(result, state, () => result);

export const notRun = ({ id, fingerprint }: Identity, { code, message, hint }: SwitchError): Row =>
  heldRow(
    { id, fingerprint, ...envelope<RunData>(null, toResultError(new SwitchError(code, `not run: ${message}`, hint))) },
    'not_run',
  );

export function summarise(rows: Row[]): Summary {
  const counts = STATES.map((state) => [state, rows.filter((row) => row.state === state).length]);
  const usage = rows.reduce((sum, row) => addUsage(sum, row.usage), NO_USAGE);
  return { total: rows.length, ...Object.fromEntries(counts), usage };
}

/** The whole is retryable only if every failure is, and a task that never ran explains the most. */
export function overallError(rows: Pick<Row, 'id' | 'state' | 'error'>[]): ResultError | null {
  const unfinished = rows.filter(({ error }) => error);
  const { id, error } =
    unfinished.find(({ state }) => state === 'not_run') ??
    unfinished.find((row) => row.error?.code === 'AUTH_FAILED') ??
    unfinished.find((row) => !row.error?.retryable) ??
    unfinished[0] ??
    {};
  if (!error) return null;
  const ids = unfinished.slice(0, NAMED_IDS).map((row) => row.id);
  const named = `${ids.join(', ')}${unfinished.length > NAMED_IDS ? ', …' : ''}`;
  return {
    ...error,
    message: `${unfinished.length} of ${rows.length} tasks did not succeed (${named}); ${id}: ${error.message}`,
  };
}

export function batchText(rows: Row[]): string {
  const { total, usage, ...counts } = summarise(rows);
  const tally = STATES.filter((state) => counts[state] > 0).map(
    (state) => `${counts[state]} ${state.replace('_', ' ')}`,
  );
  const spent = totalTokens(usage) > 0 ? [`cost ${dollars(usage.cost_usd)}`] : [];
  const lines = table(rows.map(({ id, state, detail }) => [id, state, detail]));
  return `${lines}\n\n${[`tasks: ${total}`, ...tally, ...spent].join(', ')}`.trimStart();
}

/** One warning of each kind: a thousand tasks may all have the same. */
export function overallWarnings(rows: Pick<Row, 'id' | 'warnings'>[]): Warning[] {
  const codes = new Set(rows.flatMap(({ warnings }) => warnings.map(({ code }) => code)));
  return [...codes].map((code) => {
    const isIt = (warning: Warning): boolean => warning.code === code;
    const [first, ...others] = rows.filter(({ warnings }) => warnings.some(isIt));
    const more = others.length > 0 ? ` and ${others.length} more` : '';
    return { code, message: `${first?.id}${more}: ${first?.warnings.find(isIt)?.message}` };
  });
}
