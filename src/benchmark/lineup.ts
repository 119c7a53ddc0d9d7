import type { Capability, ResultError, Route, Tier } from '../../generated/types.ts';
import { SwitchError } from '../result/errors.ts';
import { requireAgent } from '../routing/target.ts';
import { plan } from '../run/entry.ts';
import type { RunRequest } from '../run/request.ts';
import { type Bench, requestFor } from './bench.ts';
import type { BenchmarkTask } from './suite.ts';
import type { Contestant } from './trial.ts';

export interface Routed {
  task: string;
  capability: Capability;
  route: Route;
}

export interface Lineup {
  contestants: Contestant[];
  /** What keeps a live benchmark from starting. */
  missing: ResultError[];
}

async function planned(bench: Bench, task: BenchmarkTask, pins: RunRequest) {
  const { data, error } = await plan({ ...requestFor(bench, task, bench.settings.project.root), ...pins });
  if (data) return data;
  throw new SwitchError(error?.code ?? 'INTERNAL', `${task.name}: ${error?.message}`, error?.hint ?? '');
}

/** How `run` would route the task's text. */
export async function routeOf(bench: Bench, task: BenchmarkTask): Promise<Routed> {
  // Another kind of task may be read as run_tests, which has no route without a test command.
  const { route } = await planned(bench, { verify: 'true', ...task }, {});
  return { task: task.name, capability: task.capability, route };
}

/** Each named agent, or else each usable one, on each tier. */
export async function lineUp(
  bench: Bench,
  [sample]: BenchmarkTask[],
  named: string[] | undefined,
  tiers: Tier[],
): Promise<Lineup> {
  if (!sample) throw new Error('the suite is empty');
  const { capability } = sample;
  const lineup: Lineup = { contestants: [], missing: [] };
  const wanted = named?.map((name) => requireAgent(name, bench.machine.agents, '--agents').definition.id);
  for (const tier of new Set(tiers)) {
    const { preview, route } = await planned(bench, sample, { capability, tier });
    const isAutomatic = (id: string): boolean =>
      requireAgent(id, bench.machine.agents, '').definition.automatic ?? true;
    const usable =
      preview?.agents.filter(({ agent, usable }) => usable && isAutomatic(agent)).map(({ agent }) => agent) ?? [];
    for (const agent of new Set(wanted ?? (usable.length > 0 ? usable : [route.agent]))) {
      const pinned = await planned(bench, sample, { capability, tier, agent });
      lineup.contestants.push({ agent, tier, model: pinned.route.model });
      lineup.missing.push(...(pinned.missing ?? []));
    }
  }
  return lineup;
}
