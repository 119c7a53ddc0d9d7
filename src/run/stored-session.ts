import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FoundRun } from '../history/stored-run.ts';
import type { Redactor } from '../result/redaction.ts';
import { writeHomeFiles } from '../sandbox/private-home.ts';
import type { Session } from '../steps/agent-step.ts';
import { readTranscript } from '../steps/transcript.ts';

const TRANSCRIPT_DIR = 'transcript';
const REPORTED_FILE = 'reported-usage.json';

export function loadSession({ session, dir }: FoundRun): Session | null {
  if (!session || !existsSync(join(dir, REPORTED_FILE))) return null;
  return {
    ...session,
    transcript: readTranscript(join(dir, TRANSCRIPT_DIR), ['']),
    reported: JSON.parse(readFileSync(join(dir, REPORTED_FILE), 'utf8')),
  };
}

/** Returns what the run's record needs to find it again; null when a follow-up must do with a recap. */
export function storeSession(
  { agent, id, transcript, reported }: Session,
  dir: string,
  redactor: Redactor,
): FoundRun['session'] {
  const files = Object.entries(transcript);
  // A database cannot be masked without breaking it.
  if (
    files.length === 0 ||
    files.some(([, bytes]) => !isUtf8(bytes) && redactor.secrets.some((secret) => bytes.includes(secret)))
  )
    return null;
  try {
    writeHomeFiles(
      join(dir, TRANSCRIPT_DIR),
      Object.fromEntries(files.map(([path, bytes]) => [path, isUtf8(bytes) ? redactor.text(bytes.toString()) : bytes])),
    );
    writeFileSync(join(dir, REPORTED_FILE), JSON.stringify(reported));
    return { agent, id };
  } catch {
    // A full disk must not cost the run its result.
    return null;
  }
}
