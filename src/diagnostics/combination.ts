import type { Profile } from '../../generated/types.ts';
import type { AgentDefinition } from '../catalog/agents.ts';
import { vendorOf } from '../catalog/models.ts';
import { type Provider, providerNamed } from '../catalog/registry.ts';
import type { Settings } from '../config/settings.ts';
import { type Credential, relayProvider } from '../gateway/credentials.ts';
import { SwitchError } from '../result/errors.ts';

/** How an agent is asked to reach its model. */
export interface Combination {
  profile: Profile | undefined;
  provider: Provider | undefined;
}

const isVendor = (provider: Provider): boolean => provider.key_env !== undefined;

/** A provider implies a profile: a vendor its own key, unless it is the configured relay. */
export function combinationOf(settings: Settings, profile?: Profile, providerId?: string): Combination {
  const provider = providerNamed(providerId);
  if (!provider) return { profile, provider };
  if (!isVendor(provider) && profile && profile !== 'relay')
    throw new SwitchError(
      'USAGE',
      `--provider ${provider.id} is a relay, and --profile ${profile} uses no relay`,
      'use --profile relay, or name a vendor',
    );
  const direct = isVendor(provider) && relayProvider(settings) !== provider;
  return { provider, profile: profile ?? (direct ? 'vendor_key' : 'relay') };
}

/** Why no key or installation could make these work together. */
export function conflictOf(
  { name, vendor, protocols, login }: AgentDefinition,
  { profile, provider }: Combination,
  model: string | undefined,
): SwitchError | null {
  const conflict = (message: string): SwitchError =>
    new SwitchError('USAGE', message, 'change one of them; what fits is in: cli-switch list providers');
  if (profile === 'login' && !login) return conflict(`${name} has no login that --profile login could use`);
  if (profile && profile !== 'login' && protocols.length === 0)
    return conflict(`${name} works only with its own login, not with the ${profile} profile`);
  if (provider && profile !== 'login' && !protocols.some((each) => provider.protocols.includes(each)))
    return conflict(
      `${name} speaks ${protocols.join(' or ')}, and ${provider.id} speaks ${provider.protocols.join(', ')}`,
    );
  if (!profile || profile === 'relay') return null;
  if (provider && (vendor || profile === 'login') && vendor !== provider.id)
    return conflict(`the ${profile} profile of ${name} reaches ${vendor ?? 'its own service'}, not ${provider.id}`);
  const [owner, reached] = [model && vendorOf(model), provider?.id ?? vendor];
  return owner && reached && owner.id !== reached
    ? conflict(`${model} is ${owner.name}'s model, and the ${profile} profile of ${name} reaches ${reached}`)
    : null;
}

/** The settings as if the combination were in the config. */
export function withCombination(
  settings: Settings,
  agents: AgentDefinition[],
  { profile, provider }: Combination,
): Settings {
  if (!profile) return settings;
  const { config } = settings;
  return {
    ...settings,
    config: {
      ...config,
      agents: Object.fromEntries(agents.map(({ id }) => [id, { ...config.agents[id], auth: profile }])),
      gateway: { ...config.gateway, ...(profile === 'relay' && provider && { provider: provider.id }) },
    },
  };
}

/** The credential that the user has yet to get, so that its launch can be shown. */
export function assumedCredential(
  { id, vendor, protocols }: AgentDefinition,
  settings: Settings,
  named?: Provider,
): Credential {
  const { agents, gateway } = settings.config;
  const { auth = 'auto' } = agents[id] ?? {};
  const profile = auth !== 'auto' ? auth : protocols.length > 0 ? 'relay' : 'login';
  const provider = named ?? ((profile !== 'relay' && providerNamed(vendor)) || relayProvider(settings));
  if (profile === 'login') return { profile, provider, protocols, source: '', env: {}, file: null };
  const own = profile === 'relay' ? gateway : undefined;
  return {
    ...{ profile, provider, source: '', key: { value: '' } },
    protocols: own?.protocols ?? provider.protocols,
    baseUrl: own?.base_url ?? provider.base_url ?? 'https://relay.example.com',
    headers: own?.headers ?? {},
  };
}
