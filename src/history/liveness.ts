import { existsSync, readFileSync, readlinkSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, DAY_MS, EVENTS_FILE, RUN_FILE } from './folders.ts';

const OWNER_FILE = 'owner.json';
const STARTING_MS = 60_000;
// Longer than any timeout; ends the claim of a process id that was given out again.
const LONGEST_RUN_MS = 30 * DAY_MS;

/** Containers can share a home, and a process id means something only in its own namespace. */
const machine = (): string =>
  `${process.getBuiltinModule('node:os').hostname()} ${attempt(() => readlinkSync('/proc/self/ns/pid')) ?? ''}`;

const ageOf = (path: string): number => Date.now() - (attempt(() => statSync(path).mtimeMs) ?? 0);

export const claim = (dir: string): void =>
  writeFileSync(join(dir, OWNER_FILE), JSON.stringify({ pid: process.pid, machine: machine() }), { mode: 0o600 });

export const release = (dir: string): void => rmSync(join(dir, OWNER_FILE), { force: true });

function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (thrown) {
    return (thrown as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export function isLive(dir: string): boolean {
  const owner = attempt(() => JSON.parse(readFileSync(join(dir, OWNER_FILE), 'utf8')));
  if (!owner) return !existsSync(join(dir, RUN_FILE)) && ageOf(dir) < STARTING_MS;
  if (owner.machine === machine()) return processExists(owner.pid) && ageOf(dir) < LONGEST_RUN_MS;
  return Math.min(ageOf(dir), ageOf(join(dir, EVENTS_FILE))) < DAY_MS;
}
