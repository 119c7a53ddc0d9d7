import capabilities from '../../generated/registry/capabilities.ts';
import providers from '../../generated/registry/providers.ts';
import strategies from '../../generated/registry/strategies.ts';
import type { Access, Capability, Difficulty, Protocol, Strategy, Tier } from '../../generated/types.ts';

export interface CapabilityDefinition {
  access: Access;
  description: string;
  tiers: Record<Difficulty, Tier>;
  guidance: string;
}

export interface Provider {
  id: string;
  name: string;
  protocols: Protocol[];
  auth: 'bearer' | 'native' | 'both';
  base_url?: string;
  base_url_env?: string;
  key_env?: string[];
  spelling?: 'vendor_slash_dotted';
  model_pattern?: string;
  models?: Record<Tier, string>;
  long_context?: { above: number; input: number; output: number };
}

export const CAPABILITIES = capabilities as Record<Capability, CapabilityDefinition>;
export const STRATEGIES = strategies as Record<string, Strategy>;
export const PROVIDERS: Provider[] = Object.entries(providers as Record<string, Provider>).map(([id, provider]) => ({
  ...provider,
  id,
}));

export const providerNamed = (id: string | undefined): Provider | undefined =>
  PROVIDERS.find((provider) => provider.id === id);
