import { isUtf8 } from 'node:buffer';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../history/folders.ts';
import type { FoundRun } from '../history/stored-run.ts';
import type { Redactor } from '../result/redaction.ts';
import { writeHomeFiles } from '../sandbox/private-home.ts';
import type { Session } from '../steps/agent-step.ts';
import type { Turn } from '../steps/recap.ts';
import type { Memory } from '../steps/thread.ts';
import { readTranscript } from '../steps/transcript.ts';
import { turnOf } from './follow-up.ts';

const TRANSCRIPT_DIR = 'transcript';
const REPORTED_FILE = 'reported-usage.json';

/** Null when its files are gone or damaged: a recap will do. */
function loadSession({ session, dir }: FoundRun): Session | null {
  const transcript = attempt(() => readTranscript(join(dir, TRANSCRIPT_DIR), [''])) ?? {};
  const reported = attempt(() => JSON.parse(readFileSync(join(dir, REPORTED_FILE), 'utf8')));
  return session && reported && Object.keys(transcript).length > 0 ? { ...session, transcript, reported } : null;
}

/** The conversation's turns, and its newest session: a turn that was cut off has none, and must not cost the earlier one. */
export function memoryOf(runs: FoundRun[], unstored: Turn[]): Memory {
  const at = runs.findLastIndex(({ session }) => session);
  const holder = runs[at];
  // The session believes that its edits are still there, so a turn that was rolled back is told again, with its ending.
  const heard = holder?.result.data?.changes?.delivery === 'rolled_back' ? at : at + 1;
  return { turns: [...runs.map(turnOf), ...unstored], session: holder ? loadSession(holder) : null, heard };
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
