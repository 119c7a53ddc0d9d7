import { oneLine } from '../report/printable.ts';
import { dollars, seconds, table } from '../report/table.ts';
import type { Lineup, Routed } from './lineup.ts';
import type { Saved } from './save.ts';
import type { Best, Score } from './scores.ts';
import type { Trial } from './trial.ts';

const REASON_WIDTH = 100;
const SCORE_HEADINGS = ['AGENT', 'TIER', 'MODEL', 'PASSED', 'MEAN TIME', 'MEAN COST'];

export function routesText(routed: Routed[], { contestants, missing }: Lineup, runs: number): string {
  const rows = routed.map(({ task, capability, route }) => [
    task,
    route.capability === capability ? capability : `${route.capability} (meant: ${capability})`,
    route.agent,
    route.tier,
    route.model,
  ]);
  const names = contestants.map(({ agent, tier }) => `${agent} (${tier})`).join(', ');
  const live = missing[0]
    ? `--live is not ready: ${missing[0].message}`
    : `runs that --live would start: ${runs}, on ${names}`;
  return `${table([['TASK', 'CAPABILITY', 'AGENT', 'TIER', 'MODEL'], ...rows])}\n\nNothing was spent; ${live}`;
}

const scoreCells = ({ agent, tier, model, passed, failed, unmeasured, ...means }: Score): string[] => [
  agent,
  tier,
  model,
  `${passed}/${passed + failed}${unmeasured > 0 ? ` (${unmeasured} unmeasured)` : ''}`,
  means.mean_duration_ms === null ? 'unknown' : seconds(means.mean_duration_ms),
  dollars(means.mean_cost_usd),
];

export function resultsText(results: { trials: Trial[]; scores: Score[]; best: Best[]; saved: Saved[] }): string {
  const { trials, scores, best, saved } = results;
  const misses = trials
    .filter(({ outcome }) => outcome !== 'passed')
    .map(({ outcome, task, agent, tier, error, run_id: run }) => [
      ...[outcome, task, agent, tier],
      error
        ? oneLine(`${error.code}: ${error.message}`, REASON_WIDTH)
        : `the check failed; see: cli-switch runs show ${run}`,
    ]);
  const winners = best.map((score) => [score.capability, ...scoreCells(score)]);
  return [
    table([SCORE_HEADINGS, ...scores.map(scoreCells)]),
    scores.length > 1 && winners.length > 0 && table([['BEST FOR', ...SCORE_HEADINGS], ...winners]),
    table(misses),
    saved.map(({ file, key, value }) => `set ${key} to ${value} in ${file}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
