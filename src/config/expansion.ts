import { dirname } from 'node:path';
import type { Warning } from '../../generated/types.ts';
import { SwitchError } from '../result/errors.ts';
import { isRecord } from '../validation/conform.ts';
import { resolvePath } from './home.ts';
import type { Setting } from './merge.ts';
import { dotted, type Entry } from './tree.ts';

const REFERENCE = /\$(\$?)\{([A-Za-z_]\w*)(?::-([^{}]*))?\}/g;
// CI leaves secrets out of some jobs; a command or a path with a hole in it would do something else.
const MAY_BE_UNSET = /^(gateway\.|agents\..+\.models\.|mcp_servers\..+\.(env|headers)\.)/;
const HOLDS_PATHS = /^(agents\..+\.path|sandbox\.read_paths)$/;

/** An empty variable is unset: that is how CI passes a missing secret. */
export const variable = (env: NodeJS.ProcessEnv, name: string): string | undefined =>
  (Object.hasOwn(env, name) && env[name]?.trim()) || undefined;

function mapText(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapText(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, mapText(member, change)]));
}

/** The names of the variables that a value reads. */
export function variablesIn(value: unknown): string[] {
  const names: string[] = [];
  mapText(value, (text) => {
    for (const [, escaped, name = ''] of text.matchAll(REFERENCE)) if (!escaped) names.push(name);
    return text;
  });
  return names;
}

/** Fills in `${VAR}` and makes paths absolute. A value whose variable is unset becomes undefined. */
export function expand({ path, value }: Entry, file: string, env: NodeJS.ProcessEnv, warnings: Warning[]): Setting {
  const key = dotted(path);
  // Its own shell expands it, so that no secret lands on a command line.
  if (key === 'gateway.api_key_command') return { path, value, source: file };
  let unset: string | undefined;
  const expanded = mapText(value, (text) => {
    const filled = text.replace(REFERENCE, (whole, escaped: string, name: string, fallback?: string) => {
      const found = escaped ? whole.slice(1) : (variable(env, name) ?? fallback);
      if (found === undefined) unset = name;
      return found ?? '';
    });
    return filled && HOLDS_PATHS.test(key) ? resolvePath(filled, dirname(file), env) : filled;
  });
  if (!unset) return { path, value: expanded === '' && value !== '' ? undefined : expanded, source: file };
  const message = `${file}: ${key} needs the variable ${unset}, which is not set`;
  if (!MAY_BE_UNSET.test(key))
    throw new SwitchError(
      'CONFIG_INVALID',
      message,
      `set it, give a default as \${${unset}:-value}, or keep the text as it is with $\${${unset}}`,
    );
  warnings.push({ code: 'VARIABLE_UNSET', message });
  return { path, value: undefined, source: file };
}
