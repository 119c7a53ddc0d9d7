import { isSecretName, secretsInEnvironment } from '../result/redaction.ts';
import { dotted, type Entry } from './tree.ts';

const KEY_VARIABLES = ['SWITCH_API_KEY', 'SWITCH_RELAY_API_KEY', 'OPENROUTER_API_KEY'];
const CREDENTIAL_WORD = /auth|key|token|secret|passw|credential|cookie|signature/i;

export const isCredentialHeader = (path: string[]): boolean =>
  path.at(-2) === 'headers' && CREDENTIAL_WORD.test(path.at(-1) ?? '');

/** Whether the whole value is a secret. */
export const isSecret = (path: string[]): boolean =>
  dotted(path) === 'gateway.api_key' ||
  isCredentialHeader(path) ||
  (path[0] === 'mcp_servers' && path[2] === 'env' && isSecretName(path[3] ?? ''));

function secretsInUrl(text: string): string[] {
  if (!text.includes('://') || !URL.canParse(text)) return [];
  const { password, searchParams } = new URL(text);
  const parameters = [...searchParams].filter(([name]) => CREDENTIAL_WORD.test(name)).map(([, value]) => value);
  return [...(password ? secretsInEnvironment({ URL: text }) : []), ...parameters];
}

/** `--api-key VALUE` and `--token=VALUE`. */
const secretsInArguments = (words: unknown[]): string[] =>
  words.flatMap((word, index) => {
    const [, name = '', value = words[index + 1]] = /^--([\w-]+)(?:=(.*))?$/s.exec(String(word)) ?? [];
    return typeof value === 'string' ? secretsInEnvironment({ [name.replaceAll('-', '_')]: value }) : [];
  });

export function secretsIn({ path, value }: Entry): string[] {
  if (Array.isArray(value)) return path.at(-1) === 'args' ? secretsInArguments(value) : [];
  if (typeof value !== 'string' || value === '') return [];
  if (!isSecret(path)) return /^Bearer \S/i.test(value) ? [value.slice('Bearer '.length)] : secretsInUrl(value);
  // A relay may echo the token without its scheme.
  return [value, value.replace(/^(Bearer|Basic|Token) +/i, '')];
}

/** Also the keys that lost to another layer or family. */
export const secretsOf = (entries: Entry[], env: NodeJS.ProcessEnv): string[] => [
  ...new Set([...entries.flatMap(secretsIn), ...KEY_VARIABLES.flatMap((name) => env[name]?.trim() || [])]),
];

/** For display. Unlike redaction, it also hides short secrets. */
export function masked(entry: Entry): unknown {
  const hide = (text: unknown): unknown =>
    typeof text === 'string'
      ? secretsIn(entry).reduce((shown, secret) => (secret ? shown.replaceAll(secret, '[redacted]') : shown), text)
      : text;
  if (Array.isArray(entry.value)) return entry.value.map(hide);
  if (/^(\w+ )?\$\{\w+\}$/.test(String(entry.value))) return entry.value;
  return isSecret(entry.path) ? '[redacted]' : hide(entry.value);
}
