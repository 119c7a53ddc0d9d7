import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readlinkSync, renameSync, rmdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { listOptional, readOptional, statOf, succeeds } from './paths.ts';

const HEARTBEAT_MS = 5_000;
const SILENT_MS = 60_000;

export const shortHash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

/**
 * Takes a lock, or returns null if a live process holds it; the function returned releases it.
 * A lock is a folder with one file, named after its holder. Lock libraries judge by age alone,
 * so that a killed holder blocks the next run for a while and a stalled one is robbed.
 */
export function claim(lock: string): (() => void) | null {
  for (const holder of listOptional(lock)) {
    if (isAlive(lock, holder)) return null;
    rmSync(join(lock, holder), { force: true });
  }
  const holder = [machine(), process.pid, startTime(process.pid), randomUUID()].join('_');
  const draft = `${lock}.${holder}`;
  mkdirSync(draft, { recursive: true, mode: 0o700 });
  writeFileSync(join(draft, holder), '');
  // Renaming succeeds only onto a folder that is absent or empty, so exactly one rival wins.
  if (!succeeds(() => renameSync(draft, lock))) {
    rmSync(draft, { recursive: true, force: true });
    return null;
  }
  const file = join(lock, holder);
  const heartbeat = setInterval(() => succeeds(() => utimesSync(file, new Date(), new Date())), HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    rmSync(file, { force: true });
    succeeds(() => rmdirSync(lock));
  };
}

export const isClaimed = (lock: string): boolean => listOptional(lock).some((holder) => isAlive(lock, holder));

function isAlive(lock: string, holder: string): boolean {
  const [place, pid, started] = holder.split('_');
  // A process id means nothing outside its container or machine.
  if (place !== machine()) return Date.now() - (statOf(join(lock, holder))?.mtimeMs ?? 0) < SILENT_MS;
  // Where /proc tells, it also does for another user's process, which may not be signalled.
  return started ? startTime(Number(pid)) === started : succeeds(() => process.kill(Number(pid), 0));
}

function machine(): string {
  const namespace = '/proc/self/ns/pid';
  return shortHash(hostname() + (statOf(namespace) ? readlinkSync(namespace) : ''));
}

/** Tells a process from a later one with the same id, and from its own zombie. Empty without /proc. */
function startTime(pid: number): string {
  const fields = readOptional(`/proc/${pid}/stat`).split(') ').at(-1)?.split(' ') ?? [];
  return fields[0] === 'Z' ? 'ended' : (fields[19] ?? '');
}
