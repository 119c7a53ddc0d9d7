import { isSecretName, MASK } from '../result/redaction.ts';
import { isRecord } from '../validation/conform.ts';
import { secretOfArgument, secretsIn } from './secrets.ts';
import type { Config } from './settings.ts';
import { dotted, type Entry } from './tree.ts';

const PLAIN_URL_PASSWORD = /^(\w+:\/\/[\w.%-]*:)[\w.%!*+=~-]+@/;

/** `${NAME}` tells where a secret comes from, not what it is. */
const hide = (secret: string): string => (/^(\w+ )?\$\{\w+\}$/.test(secret) ? secret : MASK);

const looksLikeToken = (segment: string): boolean => segment.length >= 20 && /\d/.test(segment);

const concealAddress = (address: string): string =>
  address
    // A password may hold a slash. An @ after the host must not hide that host from someone about to trust it.
    .replace(/^[^/?#\\]*@|^[^/?#\\:@[]*:(?!\d*[/?#\\]).*@/, `${MASK}@`)
    .replace(/([?&#][^=&#]*=)[^&#]*/g, `$1${MASK}`)
    .replace(/(?<=\/)[^/?#]+/g, (segment) => (looksLikeToken(segment) ? MASK : segment));

/**
 * Hides whatever stands where a secret could, however short it is and whether or not the redactor knows it:
 * people paste settings and diagnostics into bug reports.
 */
export const conceal = (text: string): string =>
  text
    .replace(/(?<=:\/\/)[^\s"]+/g, concealAddress)
    // A proxy's address needs no scheme.
    .replace(/^[^\s/:@]+:[^\s/@]+@/, `${MASK}@`)
    .replace(/\b(Bearer|Basic) [^\s"]+/g, `$1 ${MASK}`);

function concealArgument(word: string, index: number, words: string[]): string {
  const secret = secretOfArgument(word, words[index - 1]);
  return secret ? word.slice(0, -secret.length) + hide(secret) : conceal(word);
}

const mapValues = <From, To>(record: Record<string, From>, change: (value: From, name: string) => To) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));

export const namesOnly = (record: Record<string, string>): Record<string, string> => mapValues(record, () => MASK);

const isPlaceholder = (value: string): boolean => /^<\w+>$/.test(value);

/** A child's environment. What the user passed on by name could be anything, so it is never shown. */
export const concealEnv = (env: Record<string, string>, passed: string[]): Record<string, string> =>
  mapValues(env, (value, name) =>
    passed.includes(name) || (isSecretName(name) && !isPlaceholder(value)) ? MASK : conceal(value),
  );

/** A setting, or a tree of them, for display. */
export function masked({ path, value }: Entry): unknown {
  if (isRecord(value)) return mapValues(value, (member, key) => masked({ path: [...path, key], value: member }));
  if (Array.isArray(value)) return path.at(-1) === 'args' ? value.map(String).map(concealArgument) : value;
  if (typeof value !== 'string' || value === '') return value;
  if (/^(gateway\.(api_key$|headers\.)|mcp_servers\..+\.(env|headers)\.)/.test(dotted(path))) return hide(value);
  if (/^(base_)?url$/.test(path.at(-1) ?? '')) return conceal(value);
  // Only what is surely a secret: masking must not hide a command from someone about to trust it.
  return secretsIn({ path, value })
    .filter(Boolean)
    .reduce((shown, secret) => shown.replaceAll(secret, hide(secret)), value.replace(PLAIN_URL_PASSWORD, `$1${MASK}@`));
}

/** The parts of a config that reach an agent. Hidden before an adapter encodes them, since a mask would not match after. */
export const concealConfig = ({ agents, mcp_servers, ...rest }: Config): Config => ({
  ...rest,
  ...(masked({ path: [], value: { agents, mcp_servers } }) as Pick<Config, 'agents' | 'mcp_servers'>),
});
