import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** Inherited by everything that a step starts, also in another session. */
export const MARKER_VARIABLE = 'CLI_SWITCH_STEP';
const MOST_ROUNDS = 50;

export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}

function environmentOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'latin1');
  } catch {
    return '';
  }
}

function markedProcesses(entry: string): number[] {
  if (process.platform === 'linux')
    return readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name) && environmentOf(name).includes(entry))
      .map(Number);
  const listing = execFileSync('/bin/ps', ['-axEww', '-o', 'pid=,command='], {
    encoding: 'latin1',
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return listing
    .split('\n')
    .filter((line) => line.includes(entry))
    .map((line) => Number.parseInt(line, 10));
}

/** Repeats, since a process may fork between the scan and the signal. */
export async function endMarkedProcesses(marker: string): Promise<void> {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const pids = markedProcesses(`${MARKER_VARIABLE}=${marker}`);
    if (pids.length === 0) return;
    for (const pid of pids) signalProcess(pid, 'SIGKILL');
    await sleep(1);
  }
}
