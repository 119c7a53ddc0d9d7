import type { Profile } from '../../generated/types.ts';
import { PROVIDERS } from '../catalog/registry.ts';
import { conceal } from '../config/concealment.ts';
import { variable } from '../config/expansion.ts';
import { KEY_VARIABLES } from '../config/secrets.ts';
import type { Settings } from '../config/settings.ts';
import { type Credential, hostOf, relayProvider } from '../gateway/credentials.ts';
import { keyProtection } from '../gateway/endpoint.ts';
import { SwitchError, toResultError } from '../result/errors.ts';
import { type Agent, credentialOf } from '../routing/target.ts';

export const PROFILES: Record<Profile, string> = {
  relay: 'Your relay, with its key',
  vendor_key: "The vendor's own API, with its key from the environment",
  login: "The agent's own login, which the proxy cannot guard or meter",
};

function describeRelay(settings: Settings) {
  const { config, sources } = settings;
  const { base_url: url, api_key: key, api_key_command: command, mode, headers } = config.gateway;
  if (!url && !key && !command) return null;
  return {
    base_url: url ? conceal(url) : null,
    url_source: sources['gateway.base_url'] ?? null,
    key_source: command ? 'gateway.api_key_command' : (sources['gateway.api_key'] ?? null),
    provider: relayProvider(settings).id,
    mode,
    headers: Object.keys(headers),
  };
}

/** By value, since a config file may read the variable. */
function holds(credential: Credential, name: string, value: string): boolean {
  return (
    credential.source === name || ('key' in credential && 'value' in credential.key && credential.key.value === value)
  );
}

/** Which credential each agent would use. Nothing is sent, and `api_key_command` is not run. */
export function describeAuth(settings: Settings, agents: Agent[]) {
  const { env, config } = settings;
  const inUse = agents.flatMap((agent) => credentialOf(agent) ?? []);
  const names = new Set([
    ...KEY_VARIABLES,
    ...PROVIDERS.flatMap(({ key_env = [] }) => key_env),
    ...agents.flatMap(({ definition }) => definition.login?.env ?? []),
  ]);
  const stateOf = (name: string): 'empty' | 'used' | 'unused' => {
    const value = variable(env, name);
    return !value ? 'empty' : inUse.some((credential) => holds(credential, name, value)) ? 'used' : 'unused';
  };
  return {
    authenticated: inUse.length > 0,
    relay: describeRelay(settings),
    agents: agents.map((agent) => {
      const credential = credentialOf(agent);
      return {
        id: agent.definition.id,
        installed: agent.executable !== null,
        profile: credential?.profile ?? null,
        source: credential?.source ?? null,
        host: credential && hostOf(credential),
        key_protection: credential && keyProtection(credential, config),
        problem: agent.credential instanceof SwitchError ? toResultError(agent.credential) : null,
      };
    }),
    variables: [...names].filter((name) => name in env).map((name) => ({ name, state: stateOf(name) })),
  };
}
