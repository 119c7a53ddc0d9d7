import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { parseForeignJson } from '../result/foreign-json.ts';
import { endMarkedProcesses, MARKER_VARIABLE, signalProcess } from './descendants.ts';

const KILL_AFTER_MS = 1000;
// A process that escaped may hold the pipes open for ever.
const DRAIN_MS = 1000;

export interface Program {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** It runs in a PID namespace that ends with it, and reports that namespace's first process on descriptor 3. */
  namespaced?: boolean;
}

export interface Supervision {
  stdin: string;
  /** Stops the program, gently at first. */
  signal: AbortSignal;
  onStdout(text: string): void;
  onStderr(text: string): void;
}

/** Resolves to the exit code (null after a signal) once the program and all that it started have ended. */
export async function supervise(
  program: Program,
  { stdin, signal, onStdout, onStderr }: Supervision,
): Promise<number | null> {
  signal.throwIfAborted();
  const marker = randomUUID();
  const child = spawn(program.command, program.args, {
    cwd: program.cwd,
    env: { ...program.env, PWD: program.cwd, [MARKER_VARIABLE]: marker },
    stdio: ['pipe', 'pipe', 'pipe', program.namespaced ? 'pipe' : 'ignore'],
    // Its own group, so that Ctrl+C reaches only us and we choose how it ends.
    detached: true,
  });
  const { pid } = child;
  if (pid === undefined) throw (await once(child, 'error'))[0];
  const exited = once(child, 'exit');
  const closed = once(child, 'close');
  let sandboxInfo = '';
  (child.stdio[3] as Readable | null)?.on('data', (chunk) => {
    sandboxInfo += chunk;
  });
  child.stdout?.setEncoding('utf8').on('data', onStdout);
  child.stderr?.setEncoding('utf8').on('data', onStderr);
  // A program may exit without reading its input.
  child.stdin?.on('error', () => {}).end(stdin);

  const innerPid = (): number | undefined => parseForeignJson(sandboxInfo)?.['child-pid'];
  let killTimer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    // Signalling bubblewrap itself would kill the program without running its handlers.
    signalProcess(-(innerPid() ?? pid), 'SIGTERM');
    killTimer = setTimeout(() => signalProcess(-pid, 'SIGKILL'), KILL_AFTER_MS);
  };
  signal.addEventListener('abort', stop, { once: true });
  const [exitCode] = await exited;
  signal.removeEventListener('abort', stop);
  clearTimeout(killTimer);
  signalProcess(-pid, 'SIGKILL');
  if (!program.namespaced || signal.aborted) await endMarkedProcesses(marker);

  const drainTimer = setTimeout(() => {
    for (const stream of child.stdio) stream?.destroy();
  }, DRAIN_MS);
  await closed;
  clearTimeout(drainTimer);
  return exitCode;
}
