import type { RunData } from '../../generated/types.ts';
import { throwable } from '../result/errors.ts';
import { plan } from './entry.ts';
import type { RunRequest } from './request.ts';

/** Tries options before there is a task, so that wrong ones are refused now and in a run's own words. */
export async function trialPlan(request: RunRequest): Promise<RunData> {
  const { data, error } = await plan({ task: 'explain this project', ...request });
  if (error) throw throwable(error);
  return data as RunData;
}

/** Throws when no run could start with these options. */
export async function usableAgents(request: RunRequest): Promise<string[]> {
  const { missing, preview } = await trialPlan(request);
  if (missing?.[0]) throw throwable(missing[0]);
  return preview?.agents.filter(({ usable }) => usable).map(({ agent }) => agent) ?? [];
}
