import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

export function isExecutable(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Without relative entries, which would let the repository supply a program. */
export const pathFolders = (env: NodeJS.ProcessEnv): string[] =>
  [...new Set((env.PATH ?? '').split(delimiter))].filter((folder) => isAbsolute(folder));

export const findExecutable = (name: string, folders: string[]): string | null =>
  folders.map((folder) => join(folder, name)).find(isExecutable) ?? null;

export const isInside = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
