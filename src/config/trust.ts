import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SwitchError } from '../result/errors.ts';
import { isRecord } from '../validation/conform.ts';
import { dotted, type Entry } from './tree.ts';

/** A digest of each trusted value, by subject; the values themselves may be keys. */
export type Grants = Record<string, string>;

// Loaded on use: most runs have nothing to check.
const sha256 = (text: string): string =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(text).digest('hex');

export const digestOf = (value: unknown): string => sha256(JSON.stringify(value) ?? '');

export const trustFile = (home: string, root: string): string =>
  join(home, 'trust', `${sha256(root).slice(0, 32)}.json`);

export const subjectOf = (file: string, path: string[]): string => `${file}: ${dotted(path)}`;

/** A missing, damaged or newer file trusts nothing. */
export function readGrants(home: string, root: string): Grants {
  try {
    const { format, project, grants } = JSON.parse(readFileSync(trustFile(home, root), 'utf8'));
    return format === 1 && project === root && isRecord(grants) ? (grants as Grants) : {};
  } catch {
    return {};
  }
}

export const untrusted = (what: string): SwitchError =>
  new SwitchError(
    'PROJECT_UNTRUSTED',
    `${what} needs your trust`,
    'read it, then run: cli-switch trust; or pass --trust-project for one call, or --project-ref REF to use a commit that you trust',
  );

/** Throws unless each of a project file's sensitive settings is trusted as it stands. */
export function requireTrustedSettings(grants: Grants, file: string, sensitive: Entry[], all: Entry[]): void {
  const keys = sensitive.filter((entry) => grants[subjectOf(file, entry.path)] !== digestOf(entry));
  if (keys.length > 0) throw untrusted(`${file}: ${keys.map(({ path }) => dotted(path)).join(', ')}`);
  // Taking a key away from a trusted URL would send the user's own key there instead, and the other way round.
  const pair = ['base_url', 'api_key', 'api_key_command'].map((key) => subjectOf(file, ['gateway', key]));
  const present = all.map(({ path }) => subjectOf(file, path));
  const removed = pair.find((subject) => grants[subject] && !present.includes(subject));
  if (removed && sensitive.some(({ path }) => path[0] === 'gateway'))
    throw untrusted(`${removed} was removed, and what is left of the gateway`);
}
