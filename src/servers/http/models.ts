import type { RunOptions } from '../../../generated/types.ts';
import { agentId } from '../../config/config-file.ts';
import { findName, TIERS } from '../../result/vocabulary.ts';
import { usableAgents } from '../../run/readiness.ts';
import { ApiError } from './api-error.ts';
import type { Service } from './exchange.ts';

type Pins = Pick<RunOptions, 'agent' | 'tier'>;

export const modelNames = async (service: Service): Promise<string[]> => [
  'auto',
  ...TIERS,
  ...(await usableAgents(service.base)),
];

export const describeModel = (id: string) => ({ id, object: 'model', created: 0, owned_by: 'cli-switch' });

/** A model is `auto`, a tier, an agent, or `AGENT/TIER`. */
export async function pinsOf(service: Service, model: string): Promise<Pins> {
  if (/^auto$/i.test(model)) return {};
  const [first = '', second, ...rest] = model.split('/');
  const tier = findName(second ?? first, TIERS);
  if (tier && second === undefined) return { tier };
  const agent = (await usableAgents(service.base)).find((id) => id === agentId(first));
  if (agent && rest.length === 0 && (tier || second === undefined)) return { agent, tier };
  const names = (await modelNames(service)).join(', ');
  throw new ApiError(404, 'model_not_found', `there is no model "${model.slice(0, 100)}"; use one of ${names}`, {
    param: 'model',
  });
}
