import type { ResultError } from '../../generated/types.ts';
import { setConfigValue, type Target } from '../config/edit.ts';
import { SwitchError, toResultError } from '../result/errors.ts';
import type { Best } from './scores.ts';
import type { Contestant } from './trial.ts';

type Part = 'agent' | 'tier';

export interface Saved {
  file: string;
  key: string;
  value: string;
}

/** Only what is compared gets pinned: measuring one tier is no reason to stop choosing tiers by difficulty. */
export function comparedParts(contestants: Contestant[]): Part[] {
  const parts = (['agent', 'tier'] as const).filter((part) => new Set(contestants.map((each) => each[part])).size > 1);
  if (parts.length > 0) return parts;
  throw new SwitchError('USAGE', '--save has only one route to choose from', 'name several --agents or --tiers');
}

/** Never rejects: the measurements are paid for, and must be printed whatever happens here. */
export async function saveRoutes(
  target: Target,
  routes: Best[],
  parts: Part[],
): Promise<{ saved: Saved[]; error: ResultError | null }> {
  const saved: Saved[] = [];
  try {
    for (const route of routes) {
      for (const part of parts) {
        const key = `routing.capability_${part}_override.${route.capability}`;
        const { file } = await setConfigValue(target, key, route[part]);
        saved.push({ file, key, value: route[part] });
      }
    }
    return { saved, error: null };
  } catch (thrown) {
    return { saved, error: toResultError(thrown) };
  }
}
