import type { Capability, Difficulty } from '../../generated/types.ts';
import { CAPABILITIES } from '../catalog/registry.ts';
import type { Settings } from '../config/settings.ts';
import type { Agent } from '../routing/target.ts';
import { chooseStrategy, chooseTier } from '../routing/tier.ts';
import { blockerOf, preferredAgent, routeRequest } from './standing.ts';

/** What routing does with each kind of task under these settings, and what each agent can do. */
export function capabilityMatrix(settings: Settings, agents: Agent[], strategyName: string | undefined) {
  const request = routeRequest(settings, agents, { strategy: strategyName });
  const strategy = chooseStrategy(request);
  return {
    strategy: strategy.name,
    capabilities: (Object.keys(CAPABILITIES) as Capability[]).map((id) => {
      const { access, description } = CAPABILITIES[id];
      const tierAt = (difficulty: Difficulty) => chooseTier(request, id, difficulty, strategy).value;
      const tiers = { easy: tierAt('easy'), medium: tierAt('medium'), hard: tierAt('hard') };
      return {
        id,
        access,
        description,
        tiers,
        agent: preferredAgent(request, id, tiers.medium)?.definition.id ?? null,
      };
    }),
    agents: agents.map((agent) => {
      const { id, protocols, features = [], fitness = {} } = agent.definition;
      return { id, usable: !blockerOf(agent, settings.config), protocols, features, fitness };
    }),
  };
}
