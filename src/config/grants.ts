import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import type { Warning } from '../../generated/types.ts';
import { messageOf } from '../result/errors.ts';
import { parseConfig } from './config-file.ts';
import { makePrivateFolder } from './home.ts';
import { userSettings } from './layers.ts';
import { updateFile } from './locked-file.ts';
import { merge } from './merge.ts';
import { filesOnDisk, findProjectFile, type ProjectFiles } from './project-files.ts';
import type { Place } from './settings.ts';
import type { Entry } from './tree.ts';
import { digestOf, type Grants, readGrants, subjectOf, trustFile } from './trust.ts';
import { needsTrust } from './trust-rules.ts';

/** What in a project counts only when trusted. */
export interface Trustable {
  /** The config file, relative to the project's root. */
  file: string | null;
  settings: Entry[];
  /** Agents and skills. */
  files: { path: string; text: string }[];
  warnings: Warning[];
}

export const grantsFor = (file: string, entries: Entry[]): Grants =>
  Object.fromEntries(entries.map((entry) => [subjectOf(file, entry.path), digestOf(entry)]));

export async function changeGrants(
  { home, project }: Place,
  isDropped: (subject: string) => boolean,
  added: Grants,
): Promise<void> {
  const file = trustFile(home, project.root);
  if (Object.keys(added).length === 0 && !existsSync(file)) return;
  const change = () => {
    const kept = Object.entries(readGrants(home, project.root)).filter(([subject]) => !isDropped(subject));
    const record = { format: 1, project: project.root, grants: { ...Object.fromEntries(kept), ...added } };
    return { text: `${JSON.stringify(record, null, 2)}\n`, private: true };
  };
  await updateFile(file, change, () => makePrivateFolder(home, 'trust'));
}

function agentsAndSkills(files: ProjectFiles, warnings: Warning[]): Trustable['files'] {
  const folders = files.folders.flatMap((at) =>
    ['agents', 'skills'].map((kind) => posix.join(at, '.cli-switch', kind)),
  );
  const paths = folders.flatMap((folder) => files.list(folder).map((name) => `${folder}/${name}`));
  return paths.flatMap((path) => {
    try {
      return { path, text: files.read(path, 'config') ?? '' };
    } catch (thrown) {
      warnings.push({ code: 'FILE_SKIPPED', message: messageOf(thrown) });
      return [];
    }
  });
}

export async function findTrustable({ home, project }: Place, env: NodeJS.ProcessEnv): Promise<Trustable> {
  const warnings: Warning[] = [];
  const files = filesOnDisk(project, warnings);
  const found = findProjectFile(files);
  const lower = merge(await userSettings(home, env, []));
  const entries = found ? await parseConfig(found.text, found.path) : [];
  const settings = entries.filter((entry) => needsTrust(entry, lower));
  return { file: found?.path ?? null, settings, files: agentsAndSkills(files, warnings), warnings };
}

/** Replaces what was trusted of the same config file, so that an older value does not stay trusted. */
export const grantTrust = (place: Place, { file, settings, files }: Trustable): Promise<void> =>
  changeGrants(place, (subject) => file !== null && subject.startsWith(subjectOf(file, [])), {
    ...grantsFor(file ?? '', settings),
    ...Object.fromEntries(files.map(({ path, text }) => [path, digestOf(text)])),
  });

/** Returns the subjects that were trusted. */
export async function revokeTrust(place: Place): Promise<string[]> {
  const subjects = Object.keys(readGrants(place.home, place.project.root));
  await changeGrants(place, () => true, {});
  return subjects;
}
