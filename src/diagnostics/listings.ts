import type { Profile, Protocol, ResultError } from '../../generated/types.ts';
import { PROVIDERS } from '../catalog/registry.ts';
import type { Settings } from '../config/settings.ts';
import { type Credential, credentialFor, hostOf, relayCredential } from '../gateway/credentials.ts';
import { SwitchError, toResultError } from '../result/errors.ts';
import { type Agent, credentialOf, targetFor } from '../routing/target.ts';
import { PROFILES } from './auth.ts';
import { conflictOf } from './combination.ts';
import { distinctKeys, type Line, sameKey } from './relay/line.ts';
import { type RelaySurvey, survey } from './relay/survey.ts';
import { blockerOf } from './standing.ts';

export interface Inventory {
  settings: Settings;
  agents: Agent[];
}

/** What a relay or a vendor was seen to do. */
export interface Sighting {
  host: string | null;
  protocols: Protocol[];
  error: ResultError | null;
}

/** The keys that a run could send: the relay's, and those of the installed agents. */
export function keysInUse({ settings, agents }: Inventory) {
  const relay = relayCredential(settings);
  const keys = distinctKeys([relay, ...agents.filter(({ executable }) => executable).map(credentialOf)]);
  if (keys.length > 0) return keys;
  if (relay instanceof SwitchError) throw relay;
  throw new SwitchError(
    'NO_CREDENTIALS',
    '--live needs a relay or a vendor key to ask',
    'set SWITCH_API_KEY and SWITCH_BASE_URL',
  );
}

export const surveyAll = (inventory: Inventory, line: Line): Promise<RelaySurvey[]> =>
  Promise.all(keysInUse(inventory).map((credential) => survey(line, credential, inventory.agents)));

const sightingsOf = (surveys: RelaySurvey[], matches: (credential: Credential) => boolean): Sighting[] =>
  surveys
    .filter(({ credential }) => matches(credential))
    .map(({ credential, spoken, failure }) => ({
      host: hostOf(credential),
      protocols: spoken,
      error: failure && toResultError(failure),
    }));

const idsOf = (agents: Agent[]): string[] => agents.map(({ definition }) => definition.id);

export function listAgents({ settings: { config }, agents }: Inventory, surveys: RelaySurvey[]) {
  return agents.map((agent) => {
    const { id, name, aliases = [], protocols, features = [], automatic = true, ...more } = agent.definition;
    const relay = surveys.find(({ credential }) => sameKey(credential, agent.credential));
    const { protocol } = targetFor(agent, 'standard', config);
    const blocker = blockerOf(agent, config) ?? relay?.failure ?? (protocol && relay?.absent.get(protocol));
    return {
      ...{ id, name, aliases, protocols, features, automatic },
      path: agent.executable,
      profile: credentialOf(agent)?.profile ?? null,
      usable: !blocker,
      problem: blocker ? toResultError(blocker) : null,
      tested_versions: more.tested_versions ?? null,
      install: more.install ?? null,
      file: more.file ?? null,
    };
  });
}

export function listProviders({ settings, agents }: Inventory, surveys: RelaySurvey[]) {
  const keys = distinctKeys([relayCredential(settings), ...agents.map(credentialOf)]);
  return PROVIDERS.map((provider) => {
    const { id, name, protocols, base_url = null, key_env = [] } = provider;
    const profile = key_env.length > 0 ? 'vendor_key' : 'relay';
    return {
      ...{ id, name, protocols, base_url, key_env },
      agents: idsOf(agents.filter(({ definition }) => !conflictOf(definition, { profile, provider }, undefined))),
      in_use: keys.some((key) => key.provider === provider),
      live: sightingsOf(surveys, (credential) => credential.provider === provider),
    };
  });
}

export function listProfiles({ settings, agents }: Inventory, surveys: RelaySurvey[]) {
  return (Object.keys(PROFILES) as Profile[]).map((id) => ({
    id,
    description: PROFILES[id],
    available_to: idsOf(
      agents.filter(({ definition }) => !(credentialFor(definition, settings, id) instanceof SwitchError)),
    ),
    used_by: idsOf(agents.filter((agent) => credentialOf(agent)?.profile === id)),
    live: sightingsOf(surveys, ({ profile }) => profile === id),
  }));
}
