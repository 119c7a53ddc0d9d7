import type { Capability, Tier } from '../../generated/types.ts';
import { vendorOf } from '../catalog/models.ts';
import type { SwitchError } from '../result/errors.ts';
import { type Needs, obstaclesTo } from './obstacles.ts';
import { firstChoice, type RouteRequest, ruleChoice } from './request.ts';
import { isGuess, requireAgent, type Target, targetFor } from './target.ts';

export interface Ranked {
  target: Target;
  obstacles: SwitchError[];
  /** Routing may pick it without its being named. */
  eligible: boolean;
  reason: string;
}

const UNRATED_FITNESS = 0.5;

/** Every agent, the best first. */
export function rankAgents(request: RouteRequest, capability: Capability, tier: Tier, needs: Needs): Ranked[] {
  const { options, preset, config, agents } = request;
  const preference = firstChoice(
    [options.agent, '--agent'],
    [preset?.agent, preset?.source],
    ruleChoice(request, 'agent'),
    [config.routing.capability_agent_override[capability], `routing.capability_agent_override.${capability}`],
    [config.routing.default_agent, 'routing.default_agent'],
  );
  const preferred = preference && requireAgent(preference.value, agents, preference.source);
  const scored = agents.map((agent) => {
    const { vendor, automatic = true, fitness } = agent.definition;
    const target = targetFor(
      agent,
      tier,
      config,
      options.model ? { model: options.model, modelSource: '--model' } : undefined,
    );
    const obstacles = obstaclesTo(target, needs, config);
    const named = agent === preferred;
    const pinned = named && options.agent !== undefined;
    const eligible = obstacles.length === 0 && (automatic || named);
    const modelVendor = vendorOf(target.model)?.id;
    const foreignModel = modelVendor !== undefined && modelVendor !== vendor;
    const ownModel = modelVendor !== undefined && !foreignModel && !isGuess(target);
    const rating = fitness?.[capability] ?? UNRATED_FITNESS;
    const merit = named
      ? `set by ${preference?.source}`
      : ownModel
        ? `${target.model} is its vendor's model`
        : `fitness ${rating} for ${capability}${foreignModel ? `, but ${target.model} is another vendor's model` : ''}`;
    const reason = obstacles[0]?.message ?? (eligible ? merit : 'used only when named');
    const order = [
      pinned,
      eligible,
      automatic || named,
      agent.executable !== null,
      ownModel && options.model !== undefined,
      named,
      !isGuess(target),
      !foreignModel,
      rating,
    ].map(Number);
    return { ranked: { target, obstacles, eligible, reason }, order };
  });
  return scored
    .sort((a, b) => b.order.map((value, at) => value - (a.order[at] ?? 0)).find(Boolean) ?? 0)
    .map(({ ranked }) => ranked);
}
