import type { Profile, RunOptions, Warning } from '../../generated/types.ts';
import { loadAgents } from '../catalog/agents.ts';
import { conceal } from '../config/concealment.ts';
import type { Settings } from '../config/settings.ts';
import { keyProtection } from '../gateway/endpoint.ts';
import { exitCodeOf, SwitchError, toResultError } from '../result/errors.ts';
import type { Redactor } from '../result/redaction.ts';
import { credentialOf, targetFor } from '../routing/target.ts';
import { obstaclesOf, type Prepared, sandboxWarnings } from '../run/prepare.ts';
import { assumedCredential, type Combination, combinationOf, conflictOf, withCombination } from './combination.ts';
import { viewLaunch } from './launch-view.ts';
import { ANY_TASK, prepareUnder, routeObstacleTo } from './standing.ts';

export interface Question extends RunOptions {
  profile?: Profile;
  provider?: string;
}

interface Asker {
  cwd: string;
  redactor: Redactor;
}

/** Routes as a run would, among the agents that fit the combination. */
async function prepareWith(
  options: RunOptions,
  combination: Combination,
  settings: Settings,
  { cwd, redactor }: Asker,
): Promise<Prepared> {
  const definitions = await loadAgents(settings);
  const adjusted = withCombination(settings, definitions, combination);
  const hasTask = Boolean(options.task || options.skill);
  const request = {
    ...options,
    ...(!hasTask && { task: ANY_TASK, capability: options.capability ?? ('write_code' as const) }),
    base_dir: cwd,
  };
  const prepared = await prepareUnder(adjusted, request, redactor);
  const conflict = conflictOf(prepared.plan.lead.target.agent.definition, combination, options.model);
  if (!conflict) return prepared;
  const fitting = prepared.plan.ranking.find(
    ({ target: { agent } }) =>
      agent.definition.automatic !== false && !conflictOf(agent.definition, combination, options.model),
  );
  if (options.agent || !fitting) throw conflict;
  return prepareUnder(adjusted, { ...request, agent: fitting.target.agent.definition.id }, redactor);
}

/** The launch of a run's lead agent. What the machine lacks is reported; what could never work is thrown. */
export async function resolveLaunch({ profile, provider, ...options }: Question, loaded: Settings, asker: Asker) {
  const combination = combinationOf(loaded, profile, provider);
  const prepared = await prepareWith(options, combination, loaded, asker);
  const { plan, settings } = prepared;
  const { config } = settings;
  const { agent, tier } = plan.lead.target;
  const sandbox = await prepared.sandbox;
  const missing = obstaclesOf(prepared, sandbox);
  const credential = credentialOf(agent) ?? assumedCredential(agent.definition, settings, combination.provider);
  const target = targetFor({ ...agent, credential }, tier, config, options.model ? plan.lead.target : undefined);
  const conflict = [...missing, routeObstacleTo(target, config)].find((error) => error && exitCodeOf(error.code) !== 3);
  if (conflict) throw conflict;
  if (combination.provider && combination.provider !== credential.provider)
    throw new SwitchError(
      'USAGE',
      `${agent.definition.name} would use ${credential.source}, which is for ${credential.provider.id}, not ${combination.provider.id}`,
      `unset ${credential.source}, or drop --provider`,
    );
  const { capability, access, workspace } = plan.route;
  const moved = `the ${workspace} workspace puts its own checkout where this shows the project`;
  const warnings: Warning[] = [
    ...prepared.warnings,
    ...sandboxWarnings(prepared, sandbox),
    ...(workspace === 'in_place' ? [] : [{ code: 'WORKSPACE_NOT_SHOWN', message: moved }]),
  ];
  const data = {
    agent: agent.definition.id,
    profile: credential.profile,
    provider: credential.profile === 'login' ? (agent.definition.vendor ?? null) : credential.provider.id,
    base_url: credential.profile === 'login' ? null : conceal(credential.baseUrl),
    key_source: credential.source || null,
    key_protection: keyProtection(credential, config),
    protocol: credential.profile === 'login' ? null : target.protocol,
    ...{ tier, model: target.model, model_source: target.modelSource, capability, access, workspace },
    ready: missing.length === 0,
    missing: missing.map(toResultError),
    launch: agent.executable ? await viewLaunch(prepared, target, credential, asker.redactor) : null,
  };
  return { data, warnings };
}
