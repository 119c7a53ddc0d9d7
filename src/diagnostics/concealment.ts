import { masked } from '../config/secrets.ts';
import type { Config } from '../config/settings.ts';
import { isSecretName } from '../result/redaction.ts';

const MASK = '[redacted]';

const looksLikeToken = (segment: string): boolean => segment.length >= 20 && /\d/.test(segment);

const concealAddress = (address: string): string =>
  address
    .replace(/^[^/]*@|^[^/:@]*:.*@/, `${MASK}@`)
    .replace(/([?&#][^=&#]*=)[^&#]*/g, `$1${MASK}`)
    .replace(/(?<=\/)[^/?#]+/g, (segment) => (looksLikeToken(segment) ? MASK : segment));

/**
 * Hides whatever stands where a secret could, however short it is and whether or not the redactor knows it:
 * people paste diagnostics into bug reports.
 */
export const conceal = (text: string): string =>
  text
    .replace(/(?<=:\/\/)[^\s"]+/g, concealAddress)
    // A proxy's address needs no scheme.
    .replace(/^[^\s/:@]+:[^\s/@]+@/, `${MASK}@`)
    .replace(/\b(Bearer|Basic) [^\s"]+/g, `$1 ${MASK}`);

/** Also `NAME=value`, as `docker run -e` takes it, and `Name: value`, as `--header` does. */
function concealArgument(word: string): string {
  const [, start, name = ''] = /^((?:--?[\w-]+=)??-*([\w-]+)(?:=|: ?))(?!\/\/)[^=]*=*$/s.exec(word) ?? [];
  const holdsSecret = isSecretName(name.replaceAll('-', '_')) || /^(authorization|cookie)$/i.test(name);
  return holdsSecret ? start + MASK : conceal(word);
}

const concealArguments = (words: string[]): string[] =>
  (masked({ path: ['args'], value: words }) as string[]).map(concealArgument);

const mapValues = <From, To>(record: Record<string, From>, change: (value: From, name: string) => To) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));

export const namesOnly = (record: Record<string, string>): Record<string, string> => mapValues(record, () => MASK);

const isPlaceholder = (value: string): boolean => /^<\w+>$/.test(value);

/** A child's environment. What the user passed on by name could be anything, so it is never shown. */
export const concealEnv = (env: Record<string, string>, passed: string[]): Record<string, string> =>
  mapValues(env, (value, name) =>
    passed.includes(name) || (isSecretName(name) && !isPlaceholder(value)) ? MASK : conceal(value),
  );

/** The parts of a config that reach an agent. Hidden before an adapter encodes them, since a mask would not match after. */
export const concealConfig = (config: Config): Config => ({
  ...config,
  agents: mapValues(config.agents, (agent) => ({ ...agent, args: concealArguments(agent.args ?? []) })),
  mcp_servers: mapValues(config.mcp_servers, (server) => ({
    ...server,
    ...(server.args && { args: concealArguments(server.args) }),
    ...(server.env && { env: namesOnly(server.env) }),
    ...(server.url && { url: conceal(server.url) }),
    ...(server.headers && { headers: namesOnly(server.headers) }),
  })),
});
