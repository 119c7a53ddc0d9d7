import type { Step } from '../../generated/types.ts';
import type { ListedRun } from './listing.ts';

export const GROUPINGS = ['day', 'agent', 'model', 'capability'] as const;
const TOKEN_KINDS = ['input_tokens', 'cached_input_tokens', 'cache_write_tokens', 'output_tokens'] as const;

export type Grouping = (typeof GROUPINGS)[number];
export type Spending = Record<Grouping, string> & { runId: string; usage: Step['usage'] };

export interface Totals extends Record<(typeof TOKEN_KINDS)[number], number> {
  runs: number;
  steps: number;
  /** Null unless every step's cost is known. */
  cost_usd: number | null;
  /** The sum over the steps whose cost is known; null when none is. */
  known_cost_usd: number | null;
  unpriced_steps: number;
}

/** By step, since one run can use several agents and models. */
export function spendingOf({ id, run }: ListedRun): Spending[] {
  const data = run?.result.data;
  if (!data) return [];
  return data.steps.flatMap(({ agent, model, started_at, usage }) => {
    const day = started_at.slice(0, 10);
    return agent ? { runId: id, day, agent, model: model ?? 'unknown', capability: data.route.capability, usage } : [];
  });
}

/** A step that was refused before any token is not missing a price. */
const isUnpriced = ({ usage }: Spending): boolean =>
  !usage || (usage.cost_usd === null && TOKEN_KINDS.some((kind) => usage[kind] > 0));

export function totalsOf(steps: Spending[]): Totals {
  const sum = (field: (typeof TOKEN_KINDS)[number] | 'cost_usd'): number =>
    steps.reduce((total, { usage }) => total + (usage?.[field] ?? 0), 0);
  const known = steps.some(({ usage }) => typeof usage?.cost_usd === 'number')
    ? Number(sum('cost_usd').toFixed(8))
    : null;
  const unpriced = steps.filter(isUnpriced).length;
  return {
    runs: new Set(steps.map(({ runId }) => runId)).size,
    steps: steps.length,
    input_tokens: sum('input_tokens'),
    cached_input_tokens: sum('cached_input_tokens'),
    cache_write_tokens: sum('cache_write_tokens'),
    output_tokens: sum('output_tokens'),
    cost_usd: unpriced > 0 ? null : known,
    known_cost_usd: known,
    unpriced_steps: unpriced,
  };
}

export function groupsOf(steps: Spending[], by: Grouping): (Totals & { name: string })[] {
  const groups = new Map<string, Spending[]>(steps.map((step) => [step[by], []]));
  for (const step of steps) groups.get(step[by])?.push(step);
  return [...groups.keys()].sort().map((name) => ({ name, ...totalsOf(groups.get(name) ?? []) }));
}

export function usageOf(runs: Iterable<ListedRun>, groupings: readonly Grouping[]) {
  const steps: Spending[] = [];
  let uncounted = 0;
  for (const listed of runs) {
    if (!listed.run) uncounted++;
    steps.push(...spendingOf(listed));
  }
  const by = Object.fromEntries(groupings.map((grouping) => [grouping, groupsOf(steps, grouping)]));
  return { total: totalsOf(steps), by, uncounted_runs: uncounted };
}
