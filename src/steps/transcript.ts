import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Adapter } from '../agents/adapter.ts';

/** What an agent needs to resume a conversation: its files, by path under HOME. */
export type Transcript = Record<string, Buffer>;

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesUnder(path) : entry.isFile() ? [path] : [];
  });
}

/** Follows no link: one that the agent planted could pull in a file from outside the sandbox. */
export function readTranscript(home: string, folders: string[]): Transcript {
  const plain = folders.filter(
    (folder) => existsSync(join(home, folder)) && realpathSync(join(home, folder)) === join(realpathSync(home), folder),
  );
  return Object.fromEntries(
    plain.flatMap((folder) => filesUnder(join(home, folder))).map((path) => [relative(home, path), readFileSync(path)]),
  );
}

/** The transcript as the agent must find it to follow this turn's instructions. */
export function reinstructed(transcript: Transcript, { reinstruct }: Adapter, instructions: string): Transcript {
  const revise = (bytes: Buffer): Buffer =>
    reinstruct && isUtf8(bytes) ? Buffer.from(reinstruct(bytes.toString(), instructions)) : bytes;
  return Object.fromEntries(Object.entries(transcript).map(([path, bytes]) => [path, revise(bytes)]));
}
