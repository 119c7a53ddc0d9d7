import { dirname, resolve } from 'node:path';
import { readOptional } from './paths.ts';

export type ConfigEntry = [key: string, value: string];

const TOKEN =
  /[#;].*|\[([\w.-]+)(?:\s+"((?:[^"\\]|\\.)*)")?\]|([a-z][\w-]*)[ \t]*(?:=((?:"(?:[^"\\\n]|\\[\s\S])*"|\\[\s\S]|[^"\\#;\n])*))?/gi;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', b: '\b', '\n': '' };
const MAX_INCLUDE_DEPTH = 10;

interface Includes {
  home: string | undefined;
  /** Follow `includeIf` whatever its condition. */
  conditional?: boolean;
}

/** Reads a git config file and its includes, for callers that cannot wait for a git process. */
export function readConfigFile(file: string, includes: Includes | null, depth = 0): ConfigEntry[] {
  const entries: ConfigEntry[] = [];
  let section = '';
  for (const [, header, subsection, name, written = 'true'] of readOptional(file).matchAll(TOKEN)) {
    if (header) section = header.toLowerCase() + (subsection === undefined ? '' : `.${subsection}`);
    if (!name) continue;
    const key = `${section}.${name.toLowerCase()}`;
    const value = written.trim().replace(/\\([\s\S])|"/g, (_, escaped = '') => ESCAPES[escaped] ?? escaped);
    entries.push([key, value]);
    const included = key === 'include.path' || (includes?.conditional && /^includeif\..*\.path$/.test(key));
    if (includes && included && depth < MAX_INCLUDE_DEPTH) {
      const path = resolve(dirname(file), value.replace(/^~(?=\/)/, includes.home ?? '~'));
      entries.push(...readConfigFile(path, includes, depth + 1));
    }
  }
  return entries;
}

/** The keys that say how a repository is stored. */
export const FORMAT_KEYS = ['extensions.objectformat', 'extensions.refstorage'];

/** The keys that say how files are turned into blobs. None can name a program. */
export const CONTENT_KEYS = ['core.autocrlf', 'core.eol', 'core.filemode', 'core.symlinks', 'core.ignorecase'];

export function pickConfig(config: Map<string, string>, keys: string[]): ConfigEntry[] {
  return [...config].filter(([key]) => keys.includes(key));
}

/** A config file for a git directory of our own. Keys have no subsection. */
export function formatConfig(entries: ConfigEntry[]): string {
  const version = entries.some(([key]) => FORMAT_KEYS.includes(key)) ? '1' : '0';
  const all: ConfigEntry[] = [['core.repositoryformatversion', version], ...entries];
  return all.map(([key, value]) => `[${key.replace('.', ']\n\t')} = ${JSON.stringify(value)}\n`).join('');
}
