import { posix } from 'node:path';
import type { ProjectFiles } from '../config/settings.ts';

export const MEMORY_FILE = '.cli-switch/memory.md';
// Bytes follow tokens across scripts more closely than characters do.
const SHOWN_BYTES = 16_384;

export interface MemoryFile {
  /** Relative to the project's root. */
  path: string;
  text: string;
}

/** What decides which sections of a long memory are shown. */
export interface Topic {
  task: string;
  background?: string;
}

/** The root's first, then those of the folders down to the working directory. */
export const readMemory = (files: ProjectFiles): MemoryFile[] =>
  files.folders.toReversed().flatMap((folder) => {
    const path = posix.join(folder, MEMORY_FILE);
    const text = files.read(path, 'instructions');
    return text === null ? [] : { path, text };
  });

export const isLong = (text: string): boolean => Buffer.byteLength(text) > SHOWN_BYTES;

/** What an agent gets of one file. */
export const shownPart = async (text: string, topic: Topic): Promise<string> =>
  isLong(text) ? (await import('./memory/excerpt.ts')).excerpt(text, topic, SHOWN_BYTES) : text.trim();
