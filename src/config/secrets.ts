import { isSecretName, secretsInEnvironment } from '../result/redaction.ts';
import { isRecord } from '../validation/conform.ts';
import { dotted, type Entry } from './tree.ts';

const MASK = '[redacted]';
// Only a plain password: masking must not hide a host or a command from someone about to trust it.
const URL_PASSWORD = /^(\w+:\/\/[\w.%-]*:)[\w.%!*+=~-]+@/;
export const KEY_VARIABLES = ['SWITCH_API_KEY', 'SWITCH_RELAY_API_KEY', 'OPENROUTER_API_KEY'];
const CREDENTIAL_WORD = /auth|key|token|secret|passw|credential|cookie|signature/i;

export const isCredentialHeader = (path: string[]): boolean =>
  path.at(-2) === 'headers' && CREDENTIAL_WORD.test(path.at(-1) ?? '');

/** Whether the whole value is a secret. */
const isSecret = (path: string[]): boolean =>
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
  if (dotted(path) === 'gateway.api_key_command') return value.match(/\bsk-[\w-]{8,}/g) ?? [];
  if (!isSecret(path)) return /^Bearer \S/i.test(value) ? [value.slice('Bearer '.length)] : secretsInUrl(value);
  // A relay may echo the token without its scheme.
  return [value, value.replace(/^(Bearer|Basic|Token) +/i, '')];
}

/** Also the keys that lost to another layer or family. */
export const secretsOf = (entries: Entry[], env: NodeJS.ProcessEnv): string[] => [
  ...new Set([...entries.flatMap(secretsIn), ...KEY_VARIABLES.flatMap((name) => env[name]?.trim() || [])]),
];

/** For display. Unlike redaction, it also hides short secrets. */
export function masked({ path, value }: Entry): unknown {
  if (isRecord(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [key, masked({ path: [...path, key], value: member })]),
    );
  const secrets = secretsIn({ path, value }).filter((secret) => secret && !/^(\w+ )?\$\{\w+\}$/.test(secret));
  const hide = (text: unknown): unknown =>
    typeof text === 'string'
      ? secrets.reduce((shown, secret) => shown.replaceAll(secret, MASK), text.replace(URL_PASSWORD, `$1${MASK}@`))
      : text;
  if (Array.isArray(value)) return value.map(hide);
  return isSecret(path) && secrets.length > 0 ? MASK : hide(value);
}
