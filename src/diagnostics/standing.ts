import type { Capability, RunOptions, Tier } from '../../generated/types.ts';
import { detectTestCommand } from '../catalog/test-command.ts';
import type { Config, Settings } from '../config/settings.ts';
import type { Caps } from '../gateway/meter.ts';
import type { SwitchError } from '../result/errors.ts';
import type { Redactor } from '../result/redaction.ts';
import { TIERS } from '../result/vocabulary.ts';
import { obstaclesTo } from '../routing/obstacles.ts';
import { rankAgents } from '../routing/ranking.ts';
import type { RouteRequest } from '../routing/request.ts';
import { type Agent, type Target, targetFor } from '../routing/target.ts';
import { FRESH_SURVEY } from '../run/machine.ts';
import { type Prepared, prepare } from '../run/prepare.ts';
import type { RunRequest } from '../run/request.ts';

/** Stands in for a task: of medium difficulty, and with no word that a routing rule would be written for. */
export const ANY_TASK = '...';

const capsOf = ({ execution }: Config): Caps => ({ dollars: execution.budget_usd, tokens: execution.max_tokens });

export const targetsOf = (agent: Agent, config: Config): Target[] =>
  TIERS.map((tier) => targetFor(agent, tier, config));

const obstaclesOf = (target: Target, config: Config): SwitchError[] =>
  obstaclesTo(target, { features: [], caps: capsOf(config) }, config);

export const obstacleTo = (target: Target, config: Config): SwitchError | undefined => obstaclesOf(target, config)[0];

/** What would still be wrong once the agent is installed. */
export const routeObstacleTo = (target: Target, config: Config): SwitchError | undefined =>
  obstaclesOf(target, config).find(({ code }) => code !== 'AGENT_NOT_FOUND');

export const usableTargets = (agent: Agent, config: Config): Target[] =>
  targetsOf(agent, config).filter((target) => !obstacleTo(target, config));

/** What keeps an agent from running at every tier. */
export const blockerOf = (agent: Agent, config: Config): SwitchError | undefined =>
  usableTargets(agent, config).length > 0 ? undefined : obstacleTo(targetFor(agent, 'standard', config), config);

export const routeRequest = (
  { config, project }: Settings,
  agents: Agent[],
  options: RunOptions = {},
): RouteRequest => ({
  task: ANY_TASK,
  options,
  caps: capsOf(config),
  config,
  agents,
  inRepository: project.git !== null,
  detectTestCommand: () => detectTestCommand(project),
});

/** The agent that a run would pick, if any can run. */
export function preferredAgent(request: RouteRequest, capability: Capability, tier: Tier): Agent | undefined {
  const ranking = rankAgents(request, capability, tier, { features: [], caps: request.caps });
  return ranking.find(({ eligible }) => eligible)?.target.agent;
}

/** Prepares a run under these settings, instead of those that it would read. */
export function prepareUnder(settings: Settings, request: RunRequest, redactor: Redactor): Promise<Prepared> {
  const survey = { ...FRESH_SURVEY, settings: async () => settings };
  return prepare({ ...request, env: settings.env, shared: { survey } }, redactor);
}
