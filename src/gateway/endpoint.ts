import type { Protections, Protocol } from '../../generated/types.ts';
import type { Endpoint } from '../agents/adapter.ts';
import type { Config } from '../config/settings.ts';
import type { Credential, KeyCredential } from './credentials.ts';
import { relayUrl } from './relay-url.ts';

export function keyProtection({ profile }: Credential, config: Config): NonNullable<Protections['key']> {
  if (profile === 'login') return 'login';
  return config.gateway.mode === 'direct' ? 'direct' : 'proxied';
}

function addresses(baseUrl: string, protocol: Protocol): Pick<Endpoint, 'origin' | 'versioned' | 'protocol'> {
  const versioned = relayUrl(baseUrl, protocol === 'gemini' ? '/v1beta' : '/v1').href;
  return { origin: versioned.replace(/\/v1(beta)?$/, ''), versioned, protocol };
}

export const proxyEndpoint = (url: string, protocol: Protocol, token: string): Endpoint => ({
  ...addresses(url, protocol),
  key: token,
  proxied: true,
  headers: {},
});

export const directEndpoint = ({ baseUrl, headers }: KeyCredential, protocol: Protocol, key: string): Endpoint => ({
  ...addresses(baseUrl, protocol),
  key,
  proxied: false,
  headers,
});
