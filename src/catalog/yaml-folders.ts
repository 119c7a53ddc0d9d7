import { readdirSync, statSync } from 'node:fs';
import { basename, extname, join, posix } from 'node:path';
import type { Settings } from '../config/settings.ts';
import { readText } from '../validation/text-file.ts';

export interface YamlLocation {
  source: 'user' | 'project';
  /** A project's is relative to its root. */
  path: string;
}

export const isYamlFile = (name: string): boolean => /^[^.].*\.ya?ml$/i.test(name);

export const stemOf = (path: string): string => basename(path, extname(path));

/** The project's and the user's files of one kind, by folder; the folder that wins comes first. */
export function yamlFolders(kind: 'agents' | 'skills', { projectFiles, home, project }: Settings): YamlLocation[][] {
  const userFolder = join(home, kind);
  const userNames = statSync(userFolder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(userFolder) : [];
  const located = (source: YamlLocation['source'], folder: string, names: string[]): YamlLocation[] =>
    names.filter(isYamlFile).map((name) => ({ source, path: join(folder, name) }));
  return [
    ...projectFiles.folders
      .map((folder) => posix.join(folder, '.cli-switch', kind))
      // Run from the home folder, the user's own files would otherwise need trust.
      .filter((folder) => join(project.root, folder) !== userFolder)
      .map((folder) => located('project', folder, projectFiles.list(folder))),
    located('user', userFolder, userNames.sort()),
  ];
}

export const textOf = ({ source, path }: YamlLocation, { projectFiles }: Settings): string =>
  source === 'user' ? readText(path, 'config', 'CONFIG_INVALID') : (projectFiles.read(path, 'config') ?? '');
