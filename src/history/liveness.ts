import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { claim, isClaimed } from '../workspace/claim.ts';
import { attempt, RUN_FILE } from './folders.ts';

const STARTING_MS = 60_000;

const lockOf = (dir: string): string => join(dir, 'owner');

/** Marks a run as live until the function returned is called, or the process ends. */
export const markLive = (dir: string): (() => void) | null => claim(lockOf(dir));

export function isLive(dir: string): boolean {
  if (existsSync(lockOf(dir))) return isClaimed(lockOf(dir));
  return !existsSync(join(dir, RUN_FILE)) && Date.now() - (attempt(() => statSync(dir).mtimeMs) ?? 0) < STARTING_MS;
}
