import type { Warning } from '../../generated/types.ts';
import { TIERS } from '../result/vocabulary.ts';
import { variable } from './expansion.ts';
import { isCredential, type Setting } from './merge.ts';
import { isCredentialHeader } from './secrets.ts';
import { dotted } from './tree.ts';

const OPENROUTER_URL = 'https://openrouter.ai/api';
const URL_PATH = ['gateway', 'base_url'];
const KEY_PATH = ['gateway', 'api_key'];

function fromVariable(env: NodeJS.ProcessEnv, name: string, path: string[]): Setting | undefined {
  const value = variable(env, name);
  return value === undefined ? undefined : { path, value, source: name };
}

const familyOf = (env: NodeJS.ProcessEnv, prefix: string): { url?: Setting; key?: Setting } => ({
  url: fromVariable(env, `${prefix}_BASE_URL`, URL_PATH),
  key: fromVariable(env, `${prefix}_API_KEY`, KEY_PATH),
});

/** The SWITCH_ variables, which merge with the files key by key. */
export const environmentSettings = (env: NodeJS.ProcessEnv): Setting[] =>
  [
    ...Object.values(familyOf(env, 'SWITCH')),
    ...TIERS.map((tier) => fromVariable(env, `SWITCH_MODEL_${tier.toUpperCase()}`, ['gateway', 'models', tier])),
  ].filter((setting) => setting !== undefined);

/** The path counts: some hosts serve several tenants. */
function relayOf(url: unknown): string | undefined {
  if (typeof url !== 'string' || !URL.canParse(url)) return undefined;
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/(\/v1)?\/*$/, '');
}

/** Another family's key, if this URL is the one that it belongs to. */
function keyFor(url: Setting, env: NodeJS.ProcessEnv): Setting | undefined {
  const relay = relayOf(url.value);
  if (!relay) return undefined;
  const openRouter = familyOf(env, 'OPENROUTER');
  const owner = [familyOf(env, 'SWITCH_RELAY'), openRouter].find(
    (each) => each.key && relayOf(each.url?.value) === relay,
  );
  return owner?.key ?? (`${relay}/`.startsWith('https://openrouter.ai/') ? openRouter.key : undefined);
}

function otherFamily(env: NodeJS.ProcessEnv): { url?: Setting; key?: Setting } {
  const relay = familyOf(env, 'SWITCH_RELAY');
  if (relay.url || relay.key) return relay;
  const { url, key } = familyOf(env, 'OPENROUTER');
  return { key, url: url ?? (key && { path: URL_PATH, value: OPENROUTER_URL, source: 'default' }) };
}

/** The first family with a URL or a key is the gateway. Half of a pair stays half. */
export function withGateway(settings: Setting[], env: NodeJS.ProcessEnv, warnings: Warning[]): Setting[] {
  if (settings.some(isCredential)) return settings;
  const ownUrl = settings.find(({ path }) => dotted(path) === 'gateway.base_url');
  if (ownUrl) return settings.concat(keyFor(ownUrl, env) ?? []);
  const { url, key } = otherFamily(env);
  if (!url) return settings.concat(key ?? []);
  const withheld = settings.filter(({ path }) => path[0] === 'gateway' && isCredentialHeader(path));
  for (const { path } of withheld) {
    const message = `${dotted(path)} is a stored credential, so it goes only to gateway.base_url or SWITCH_BASE_URL`;
    warnings.push({ code: 'HEADER_WITHHELD', message });
  }
  return settings.filter((setting) => !withheld.includes(setting)).concat(url, key ?? keyFor(url, env) ?? []);
}
