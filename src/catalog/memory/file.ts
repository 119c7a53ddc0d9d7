import { isUtf8 } from 'node:buffer';
import { lstatSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { updateFile } from '../../config/locked-file.ts';
import { filesOnDisk } from '../../config/project-files.ts';
import { SwitchError } from '../../result/errors.ts';
import { checkSize } from '../../result/limits.ts';
import { decodeMaterial, readBytes } from '../../validation/text-file.ts';
import type { Project } from '../../workspace/project.ts';
import { MEMORY_FILE, readMemory } from '../memory.ts';

export const MEMORY_TITLE = '# Project memory\n';
export const MEMORY_OUTLINE = `${MEMORY_TITLE}\n## Commands\n\n## Layout\n\n## Conventions\n\n## Decisions\n\n## Traps\n`;

/** The file to write: the nearest one, or else the root's. */
export const memoryPath = (project: Project): string =>
  readMemory(filesOnDisk(project, [])).at(-1)?.path ?? MEMORY_FILE;

/** With its own line ends and byte order mark, or null when there is none yet. Throws unless it may be written. */
export function readForEditing(project: Project, path: string): string | null {
  const file = join(project.root, path);
  if (filesOnDisk(project, []).read(path, 'instructions') !== null) {
    const bytes = readBytes(file, 'instructions');
    return isUtf8(bytes) ? bytes.toString() : decodeMaterial(bytes);
  }
  // A checkout could aim a link at any file of the user's.
  const folder = lstatSync(dirname(file), { throwIfNoEntry: false });
  if (!folder || (folder.isDirectory() && !lstatSync(file, { throwIfNoEntry: false }))) return null;
  throw new SwitchError(
    'USAGE',
    `${path} cannot be written: it or its folder is a link, or another kind of file`,
    'move that out of the way',
  );
}

/** `change` gets the text as it is at that moment; null leaves the file alone. */
export async function editMemory(
  project: Project,
  path: string,
  change: (text: string | null) => string | null,
): Promise<void> {
  const file = join(project.root, path);
  const replacement = () => {
    const text = change(readForEditing(project, path));
    if (text === null) return null;
    checkSize('instructions', Buffer.byteLength(text), `${path} with the additions`);
    return { text, private: false };
  };
  await updateFile(file, replacement, () => {
    readForEditing(project, path);
    mkdirSync(dirname(file), { recursive: true });
  });
}
