import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Route, RunResult } from '../../generated/types.ts';
import { attempt, replaceFile, runsFolder } from './folders.ts';

type CostedRoute = Pick<Route, 'capability' | 'model'>;

const SAMPLES = 25;

// One small file per route, so that a dry run never opens the stored runs.
const costsFile = (home: string, { capability, model }: CostedRoute): string =>
  join(runsFolder(home), '.costs', `${capability}-${encodeURIComponent(model)}.json`);

const recentCosts = (home: string, route: CostedRoute): number[] =>
  attempt(() => JSON.parse(readFileSync(costsFile(home, route), 'utf8')).filter(Number.isFinite)) ?? [];

/** Two runs that end together may lose one sample, which a median can spare. */
export function noteCost(home: string, { ok, data, warnings }: RunResult): void {
  if (!ok || typeof data?.usage.cost_usd !== 'number') return;
  // After a failover or an escalation, the cost is not that of the planned model. A step's model does not show that:
  // relays answer with a name of their own, such as a dated one.
  const { route, steps } = data;
  const work = steps.filter(({ role }) => role === 'write' || role === 'answer');
  if (work.some(({ agent, tier }) => agent !== route.agent || tier !== route.tier)) return;
  if (warnings.some(({ code }) => code === 'FAILOVER' || code === 'ROUTE_SKIPPED')) return;
  const file = costsFile(home, data.route);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  replaceFile(file, JSON.stringify([...recentCosts(home, data.route), data.usage.cost_usd].slice(-SAMPLES)));
}

/** The median of the route's latest successful runs. */
export function typicalCost(home: string, route: CostedRoute): number | null {
  const costs = recentCosts(home, route).sort((a, b) => a - b);
  return costs[Math.floor(costs.length / 2)] ?? null;
}
