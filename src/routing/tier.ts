import type { Capability, Difficulty, Strategy, Tier } from '../../generated/types.ts';
import { CAPABILITIES, STRATEGIES } from '../catalog/registry.ts';
import { SwitchError } from '../result/errors.ts';
import { suggest } from '../result/suggestion.ts';
import { findName } from '../result/vocabulary.ts';
import { type Choice, firstChoice, type RouteRequest, ruleChoice } from './request.ts';

export type NamedStrategy = Strategy & { name: string };

export function chooseStrategy({ options, preset, config }: RouteRequest): NamedStrategy {
  const typed = options.strategy ?? preset?.strategy ?? config.routing.strategy;
  const names = Object.keys({ ...STRATEGIES, ...config.strategies });
  const name = findName(typed, names);
  if (!name)
    throw new SwitchError(
      options.strategy ? 'USAGE' : 'CONFIG_INVALID',
      `there is no strategy "${typed}"`,
      suggest(typed, names),
    );
  return { ...STRATEGIES[name], ...config.strategies[name], name };
}

export function chooseTier(
  request: RouteRequest,
  capability: Capability,
  difficulty: Difficulty,
  strategy: NamedStrategy,
): Choice<Tier> {
  const { options, preset, config } = request;
  return (
    firstChoice(
      [options.tier, '--tier'],
      [preset?.tier, preset?.source],
      ruleChoice(request, 'tier'),
      [config.routing.capability_tier_override[capability], `routing.capability_tier_override.${capability}`],
      [config.gateway.default_tier, 'gateway.default_tier'],
      [strategy.tier, `the ${strategy.name} strategy`],
    ) ?? {
      value: CAPABILITIES[capability].tiers[difficulty],
      source: `the ${strategy.name} strategy, for ${difficulty} ${capability}`,
    }
  );
}
