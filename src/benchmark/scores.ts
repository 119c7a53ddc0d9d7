import type { Capability } from '../../generated/types.ts';
import type { Contestant, Trial } from './trial.ts';

export interface Score extends Contestant {
  passed: number;
  failed: number;
  unmeasured: number;
  /** These three are over the measured trials. */
  pass_rate: number | null;
  mean_duration_ms: number | null;
  mean_cost_usd: number | null;
}

export interface Best extends Score {
  capability: Capability;
}

function mean(values: (number | null)[]): number | null {
  if (values.length === 0 || values.includes(null)) return null;
  return Number((values.reduce<number>((sum, value) => sum + (value ?? 0), 0) / values.length).toPrecision(10));
}

function scoreOf(contestant: Contestant, all: Trial[]): Score {
  const trials = all.filter(({ agent, tier }) => agent === contestant.agent && tier === contestant.tier);
  const measured = trials.filter(({ outcome }) => outcome !== 'unmeasured');
  const passed = measured.filter(({ outcome }) => outcome === 'passed').length;
  return {
    ...contestant,
    passed,
    failed: measured.length - passed,
    unmeasured: trials.length - measured.length,
    pass_rate: measured.length > 0 ? passed / measured.length : null,
    mean_duration_ms: mean(measured.map((trial) => trial.duration_ms)),
    mean_cost_usd: mean(measured.map((trial) => trial.cost_usd)),
  };
}

const lowerFirst = (a: number | null, b: number | null): number => (a ?? Number.MAX_VALUE) - (b ?? Number.MAX_VALUE);

/** The best first: by pass rate, then cost, then time. */
export const rank = (contestants: Contestant[], trials: Trial[]): Score[] =>
  contestants
    .map((contestant) => scoreOf(contestant, trials))
    .sort(
      (a, b) =>
        (b.pass_rate ?? -1) - (a.pass_rate ?? -1) ||
        lowerFirst(a.mean_cost_usd, b.mean_cost_usd) ||
        lowerFirst(a.mean_duration_ms, b.mean_duration_ms),
    );

/** A capability has no winner when nobody passed, or when a rival did not get its turn. */
export function bestRoutes(contestants: Contestant[], trials: Trial[]): Best[] {
  return [...new Set(trials.map(({ capability }) => capability))].flatMap((capability) => {
    const scores = rank(
      contestants,
      trials.filter((trial) => trial.capability === capability),
    );
    const [best] = scores;
    return best?.passed && scores.every(({ unmeasured }) => unmeasured === 0) ? { capability, ...best } : [];
  });
}
