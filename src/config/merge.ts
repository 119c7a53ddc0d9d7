import shape from '../../generated/shapes/config.ts';
import type { ConfigFile, Price, Warning } from '../../generated/types.ts';
import type { Schema } from '../validation/conform.ts';
import { dotted, type Entry, entriesOf, treeOf } from './tree.ts';

type Sections = Required<ConfigFile>;
type Filled<Name extends keyof Sections, Keys extends keyof Sections[Name]> = Sections[Name] &
  Required<Pick<Sections[Name], Keys>>;

/** Every section and map is present, and so is each key that has a default. */
export interface Config extends Sections {
  gateway: Filled<'gateway', 'models' | 'mode' | 'headers' | 'max_retries'>;
  routing: Filled<'routing', 'strategy' | 'capability_tier_override' | 'capability_agent_override' | 'rules'>;
  execution: Filled<'execution', 'workspace' | 'setup_env' | 'step_timeout' | 'silence_timeout'>;
  loop: Filled<'loop', 'max_iterations'>;
  policy: Required<Sections['policy']>;
  sandbox: Required<Sections['sandbox']>;
  prices: Record<string, Price>;
  history: Required<Sections['history']>;
}

export interface Setting extends Entry {
  /** A variable's name, a file's path, or `default`. */
  source: string;
}

const CREDENTIAL_KEYS = ['gateway.api_key', 'gateway.api_key_command'];

export const isCredential = ({ path }: Entry): boolean => CREDENTIAL_KEYS.includes(dotted(path));

function defaultsOf(schema: Schema): unknown {
  if (schema.type !== 'object') return Array.isArray(schema.default) ? [...schema.default] : schema.default;
  const members = Object.entries(schema.properties ?? {}).map(([key, member]) => [key, defaultsOf(member)]);
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}

export const defaultSettings = (): Setting[] =>
  entriesOf(defaultsOf(shape.schema)).map((entry) => ({ ...entry, source: 'default' }));

/** Settings with the same slot replace each other. */
function slotOf(setting: Setting): string {
  if (isCredential(setting)) return 'credential';
  const slot = JSON.stringify(setting.path);
  return setting.path.at(-2) === 'headers' ? slot.toLowerCase() : slot;
}

/** The later setting wins, key by key. */
export function merge(settings: Setting[]): Setting[] {
  const slots = new Map<string, Setting>();
  for (const setting of settings) {
    const slot = slotOf(setting);
    const key = dotted(setting.path);
    const lower = slots.get(slot);
    if (key === 'policy.protected_paths' && lower && lower.source !== 'default') {
      const value = [...new Set([lower.value, setting.value].flat())];
      slots.set(slot, { ...setting, value, source: `${lower.source}, ${setting.source}` });
    } else if (setting.value !== undefined) slots.set(slot, setting);
    // A lower layer must not stand in for an unset key or URL: it would pair a key with the wrong relay.
    else if (isCredential(setting) || key === 'gateway.base_url') slots.delete(slot);
  }
  return [...slots.values()];
}

export function configOf(settings: Setting[], warnings: Warning[]): Config {
  const config = treeOf(settings, defaultsOf(shape.schema)) as Config;
  for (const [model, price] of Object.entries(config.prices)) {
    const missing = (['input', 'output'] as const).find((part) => price[part] === undefined);
    if (!missing) continue;
    delete config.prices[model];
    warnings.push({
      code: 'PRICE_INCOMPLETE',
      message: `prices.${model} is not used until it has an ${missing} price`,
    });
  }
  return config;
}
