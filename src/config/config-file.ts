import shape from '../../generated/shapes/config.ts';
import type { ConfigFile } from '../../generated/types.ts';
import { fold } from '../result/vocabulary.ts';
import type { Problem } from '../validation/conform.ts';
import { parseYaml } from '../validation/yaml-file.ts';
import { dotted, type Entry, entriesOf } from './tree.ts';

const RESERVED_NAMES = ['__proto__', 'constructor', 'prototype'];
const BUILT_IN_AGENTS = new Map([
  ['claude', 'claude-code'],
  ['claudecode', 'claude-code'],
  ['opencode', 'opencode'],
]);

export const agentId = (typed: string): string =>
  BUILT_IN_AGENTS.get(fold(typed)) ?? typed.toLowerCase().replaceAll('_', '-');

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source, 'i'));
  } catch {
    return false;
  }
}

/** What the schema cannot express. Never quotes the value. */
export function problemOf({ path, value }: Entry): Problem | undefined {
  const key = dotted(path);
  const problem = (rule: string, hint: string): Problem => ({ path, message: `${key} ${rule}`, hint });
  if (path.some((name) => RESERVED_NAMES.includes(name))) return problem('uses a reserved name', 'choose another name');
  if (key === 'routing.rules') {
    const index = (value as { match: string }[]).findIndex(({ match }) => !isPattern(match));
    if (index < 0) return undefined;
    const at = [...path, String(index), 'match'];
    return {
      path: at,
      message: `${dotted(at)} is not a regular expression`,
      hint: 'put \\ before a literal ( [ * or +',
    };
  }
  if (typeof value !== 'string') return undefined;
  const isHeader = path.at(-2) === 'headers';
  if (isHeader && !/^[\w!#$%&'*+.^`|~-]+$/.test(path.at(-1) ?? ''))
    return { path, message: `${dotted(path.slice(0, -1))} has a bad header name`, hint: 'write it as Name: value' };
  if (value.includes('${')) return undefined;
  if (isHeader && /[^\t -~]/.test(value))
    return problem('holds a character that a header cannot carry', 'write it on one line, in ASCII');
  if (key === 'gateway.api_key' && /[^ -~]/.test(value))
    return problem('holds a line break or a character that no key has', 'copy the key again');
  const isUrl = key === 'gateway.base_url' || (path[0] === 'mcp_servers' && path[2] === 'url');
  if (isUrl && !(/^https?:\/\/\S+$/i.test(value) && URL.canParse(value)))
    return problem('must be an http or https URL', 'write it like https://relay.example.com/v1');
  return undefined;
}

export function problemInFile(file: ConfigFile): Problem | undefined {
  if (file.gateway?.api_key && file.gateway.api_key_command) {
    const message = 'gateway.api_key and gateway.api_key_command are both set';
    return { path: ['gateway', 'api_key_command'], message, hint: 'keep one of them' };
  }
  return entriesOf(file).map(problemOf).find(Boolean);
}

/** The settings as written, with `${VAR}` still in place. */
export const entriesOfFile = (file: ConfigFile): Entry[] =>
  entriesOf(file).map(({ path, value }) => ({
    path: path[0] === 'agents' ? path.with(1, agentId(path[1] ?? '')) : path,
    value,
  }));

export const parseConfig = async (text: string, name: string): Promise<Entry[]> =>
  entriesOfFile(await parseYaml(shape, text, name, 'CONFIG_INVALID', problemInFile));
