import { isSecretName, secretsInEnvironment } from '../result/redaction.ts';
import { dotted, type Entry } from './tree.ts';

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

/** What an argument gives under a secret's name: `--token VALUE`, `--token=VALUE`, `-e TOKEN=VALUE`, `--header "Cookie: VALUE"`. */
export function secretOfArgument(word: string, previous = ''): string | undefined {
  const readings = [
    /^--([\w-]+) (.+)/s.exec(/^--[\w-]+$/.test(previous) ? `${previous} ${word}` : ''),
    /^-*([\w-]+)(?:=|: ?)(?!\/\/)(.+)/s.exec(word),
    /^--?[\w-]+=([\w-]+)(?:=|: ?)(?!\/\/)(.+)/s.exec(word),
  ];
  const namesSecret = (name = ''): boolean =>
    isSecretName(name.replaceAll('-', '_')) || /^(authorization|cookie)$/i.test(name);
  return readings.find((reading) => namesSecret(reading?.[1]))?.[2];
}

// A relay may echo the token without its scheme.
const withBareToken = (value: string): string[] => [value, value.replace(/^(Bearer|Basic|Token) +/i, '')];

const secretsInArguments = (words: string[]): string[] =>
  words.flatMap((word, index) => {
    const secret = secretOfArgument(word, words[index - 1]);
    return secret
      ? secretsInEnvironment({ TOKEN: secret }).flatMap(withBareToken)
      : secretsInUrl(word.replace(/^[\w-]+=/, ''));
  });

export function secretsIn({ path, value }: Entry): string[] {
  if (Array.isArray(value)) return path.at(-1) === 'args' ? secretsInArguments(value.map(String)) : [];
  if (typeof value !== 'string' || value === '') return [];
  if (dotted(path) === 'gateway.api_key_command') return value.match(/\bsk-[\w-]{8,}|(?<=\bBearer )[\w.~+/=-]+/g) ?? [];
  if (!isSecret(path)) return /^Bearer \S/i.test(value) ? [value.slice('Bearer '.length)] : secretsInUrl(value);
  return withBareToken(value);
}

/** Also the keys that lost to another layer or family. */
export const secretsOf = (entries: Entry[], env: NodeJS.ProcessEnv): string[] => [
  ...new Set([...entries.flatMap(secretsIn), ...KEY_VARIABLES.flatMap((name) => env[name]?.trim() || [])]),
];
