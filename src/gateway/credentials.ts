import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Profile, Protocol } from '../../generated/types.ts';
import type { AgentDefinition } from '../catalog/agents.ts';
import { PROVIDERS, type Provider, providerNamed } from '../catalog/registry.ts';
import type { Settings } from '../config/settings.ts';
import { SwitchError } from '../result/errors.ts';
import { suggest } from '../result/suggestion.ts';
import { findName } from '../result/vocabulary.ts';

interface CredentialBase {
  profile: Profile;
  /** The variable or file that it comes from. */
  source: string;
  provider: Provider;
  protocols: Protocol[];
}

export interface KeyCredential extends CredentialBase {
  profile: 'relay' | 'vendor_key';
  baseUrl: string;
  key: { value: string } | { command: string };
  headers: Record<string, string>;
}

export interface LoginCredential extends CredentialBase {
  profile: 'login';
  env: Record<string, string>;
  /** The real file, and where the agent looks for it under its HOME. */
  file: { path: string; underHome: string } | null;
}

export type Credential = KeyCredential | LoginCredential;

const SET_UP_RELAY = 'set SWITCH_API_KEY and SWITCH_BASE_URL';
const ANY_RELAY = providerNamed('relay') as Provider;

const variable = (env: NodeJS.ProcessEnv, name: string | undefined): string | undefined =>
  (name && env[name]?.trim()) || undefined;

export function relayProvider({ config: { gateway } }: Settings): Provider {
  if (gateway.provider) {
    const ids = PROVIDERS.map(({ id }) => id);
    const named = providerNamed(findName(gateway.provider, ids));
    if (!named)
      throw new SwitchError(
        'CONFIG_INVALID',
        `gateway.provider cannot be "${gateway.provider}"`,
        suggest(gateway.provider, ids),
      );
    return named;
  }
  const host = gateway.base_url && new URL(gateway.base_url).host;
  return PROVIDERS.find(({ base_url }) => base_url && new URL(base_url).host === host) ?? ANY_RELAY;
}

export function relayCredential(settings: Settings): KeyCredential | SwitchError | null {
  const {
    base_url: baseUrl,
    api_key: value,
    api_key_command: command,
    protocols,
    headers = {},
  } = settings.config.gateway;
  const key = value ? { value } : command ? { command } : null;
  const source = value ? (settings.sources['gateway.api_key'] ?? 'gateway.api_key') : 'gateway.api_key_command';
  if (!baseUrl && !key) return null;
  if (!baseUrl)
    return new SwitchError(
      'NO_CREDENTIALS',
      `there is a relay key (from ${source}) but no relay URL`,
      'set SWITCH_BASE_URL, or gateway.base_url',
    );
  if (!key) {
    const message = `there is a relay URL (from ${settings.sources['gateway.base_url']}) but no key for it`;
    return new SwitchError(
      'NO_CREDENTIALS',
      message,
      'set SWITCH_API_KEY (any value, for a server that needs none); in CI, check that the secret reaches this job',
    );
  }
  const provider = relayProvider(settings);
  return { profile: 'relay', source, provider, protocols: protocols ?? provider.protocols, baseUrl, key, headers };
}

const vendorsOf = ({ vendor, protocols }: AgentDefinition): Provider[] =>
  PROVIDERS.filter(
    (provider) =>
      provider.key_env &&
      (vendor ? provider.id === vendor : provider.protocols.some((protocol) => protocols.includes(protocol))),
  );

function vendorCredential(agent: AgentDefinition, env: NodeJS.ProcessEnv): KeyCredential | null {
  for (const provider of vendorsOf(agent)) {
    const source = provider.key_env?.find((name) => variable(env, name));
    const value = variable(env, source);
    // A key that was issued for another address must not go to the vendor's.
    const baseUrl = variable(env, provider.base_url_env) ?? provider.base_url;
    if (source && value && baseUrl && URL.canParse(baseUrl))
      return {
        profile: 'vendor_key',
        source,
        provider,
        protocols: provider.protocols,
        baseUrl,
        key: { value },
        headers: {},
      };
  }
  return null;
}

function loginCredential(
  { login, vendor, protocols }: AgentDefinition,
  env: NodeJS.ProcessEnv,
): LoginCredential | null {
  const base = { profile: 'login' as const, provider: providerNamed(vendor) ?? ANY_RELAY, protocols };
  const token = variable(env, login?.env);
  if (login?.env && token) return { ...base, source: login.env, env: { [login.env]: token }, file: null };
  if (!login?.directory || !login.file) return null;
  const folder = variable(env, login.directory_env) ?? (env.HOME && join(env.HOME, login.directory));
  const path = folder && join(folder, login.file);
  return path && existsSync(path)
    ? { ...base, source: path, env: {}, file: { path, underHome: join(login.directory, login.file) } }
    : null;
}

/** The relay, else the vendor's key, else the agent's own login; or only the profile that is asked for. */
export function credentialFor(
  agent: AgentDefinition,
  settings: Settings,
  profile: Profile | 'auto' = settings.config.agents[agent.id]?.auth ?? 'auto',
): Credential | SwitchError {
  const allowed = (each: Profile): boolean => profile === 'auto' || profile === each;
  const viaProxy = agent.protocols.length > 0;
  const found =
    (allowed('relay') && viaProxy && relayCredential(settings)) ||
    (allowed('vendor_key') && viaProxy && vendorCredential(agent, settings.env)) ||
    (allowed('login') && loginCredential(agent, settings.env));
  if (found) return found;
  const vendorKey = vendorsOf(agent)[0]?.key_env?.[0];
  const ways = [
    allowed('relay') && viaProxy && SET_UP_RELAY,
    allowed('vendor_key') && vendorKey && `set ${vendorKey}`,
    allowed('login') && agent.login && (agent.login.file ? `log in with ${agent.command}` : `set ${agent.login.env}`),
  ];
  const hint =
    ways.filter(Boolean).join(', or ') ||
    `${agent.name} cannot use the ${profile} profile; change agents.${agent.id}.auth`;
  return new SwitchError(
    'NO_CREDENTIALS',
    `${agent.name} has no ${profile === 'auto' ? '' : `${profile} `}credentials`,
    hint,
  );
}

export const hostOf = (credential: Credential): string | null =>
  credential.profile === 'login' ? null : new URL(credential.baseUrl).host;
