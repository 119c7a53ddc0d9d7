import type { Protocol, Tier } from '../../generated/types.ts';
import type { AgentDefinition } from '../catalog/agents.ts';
import { spell, vendorOf } from '../catalog/models.ts';
import { providerNamed } from '../catalog/registry.ts';
import type { Config } from '../config/settings.ts';
import type { Credential } from '../gateway/credentials.ts';
import { SwitchError } from '../result/errors.ts';
import { suggest } from '../result/suggestion.ts';
import { fold } from '../result/vocabulary.ts';

/** What is known of an agent on this machine. */
export interface Agent {
  definition: AgentDefinition;
  executable: string | null;
  credential: Credential | SwitchError;
}

/** An agent with the model that it will use. */
export interface Target {
  agent: Agent;
  tier: Tier;
  model: string;
  modelSource: string;
  protocol: Protocol | null;
}

export const credentialOf = ({ credential }: Agent): Credential | null =>
  credential instanceof SwitchError ? null : credential;

export const agentNamed = (typed: string, agents: Agent[]): Agent | undefined =>
  agents.find(({ definition: { id, aliases = [] } }) => [id, ...aliases].some((name) => fold(name) === fold(typed)));

export function requireAgent(typed: string, agents: Agent[], source: string): Agent {
  const agent = agentNamed(typed, agents);
  if (agent) return agent;
  const hint = suggest(
    typed,
    agents.map(({ definition }) => definition.id),
  );
  throw new SwitchError(
    source.startsWith('--') ? 'USAGE' : 'CONFIG_INVALID',
    `${source} names an unknown agent "${typed}"`,
    hint,
  );
}

function modelFor(agent: Agent, tier: Tier, config: Config): Pick<Target, 'model' | 'modelSource'> {
  const { id, vendor } = agent.definition;
  const credential = credentialOf(agent);
  const own = config.agents[id]?.models?.[tier];
  if (own) return { model: own, modelSource: `agents.${id}.models.${tier}` };
  const shared = config.gateway.models[tier];
  const direct = credential && credential.profile !== 'relay' ? credential.provider : undefined;
  // A vendor's own API serves no other vendor's model.
  if (shared && (!direct || (vendorOf(shared) ?? direct) === direct))
    return { model: shared, modelSource: `gateway.models.${tier}` };
  const models = credential?.provider.models ?? providerNamed(vendor)?.models ?? providerNamed('openai')?.models;
  const model = agent.definition.models?.[tier] ?? models?.[tier] ?? '';
  return {
    model: credential ? spell(model, credential.provider) : model,
    modelSource: `the registry, since none is set for ${tier}`,
  };
}

export function targetFor(
  agent: Agent,
  tier: Tier,
  config: Config,
  named?: Pick<Target, 'model' | 'modelSource'>,
): Target {
  const credential = credentialOf(agent);
  const [spoken, offered] = [agent.definition.protocols, credential?.protocols ?? []];
  // A vendor lists its best protocol first; a relay's list is often only assumed.
  const preferred = credential?.provider.models ? offered : spoken;
  const protocol = preferred.find((each) => spoken.includes(each) && offered.includes(each)) ?? null;
  return { agent, tier, protocol, ...(named ?? modelFor(agent, tier, config)) };
}

/** A model that the user set is known to exist on the relay; the registry's is a guess. */
export const isGuess = ({ modelSource }: Target): boolean => modelSource.startsWith('the registry');

export const idOf = (target: Target): string => target.agent.definition.id;

/** The same for two targets that would make the same requests. */
export const routeKey = (target: Target): string => `${idOf(target)}=${target.model}`;
