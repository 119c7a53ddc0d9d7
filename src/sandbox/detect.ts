import { execFile } from 'node:child_process';
import type { SandboxMode } from '../../generated/types.ts';
import { findExecutable, isInside, pathFolders } from '../process/executables.ts';
import { BUBBLEWRAP_BASE } from './bubblewrap.ts';

export type Sandbox = { kind: 'bubblewrap' | 'sandbox-exec'; path: string } | { kind: 'none'; reason: string };

export const SANDBOX_HINT =
  'install bubblewrap and allow user namespaces (docs/security.md shows how, also for Docker and GitHub runners)';

const PROBE_TIMEOUT_MS = 10_000;

/** Starts the sandbox once: it is often installed where the kernel or the container forbids it. */
export async function detectSandbox(mode: SandboxMode, env: NodeJS.ProcessEnv, projectRoot: string): Promise<Sandbox> {
  if (mode === 'off') return { kind: 'none', reason: 'it is turned off' };
  const mac = process.platform === 'darwin';
  const name = mac ? 'sandbox-exec' : 'bwrap';
  // `npm run` puts the repository's own programs on PATH.
  const path = findExecutable(name, [
    ...pathFolders(env).filter((folder) => !isInside(folder, projectRoot)),
    '/usr/bin',
  ]);
  if (!path) return { kind: 'none', reason: `${name} is not installed` };
  const args = mac ? ['-p', '(version 1)(allow default)'] : [...BUBBLEWRAP_BASE, '--'];
  return new Promise((resolve) => {
    execFile(path, [...args, '/bin/sh', '-c', ':'], { env: {}, timeout: PROBE_TIMEOUT_MS }, (error, _stdout, stderr) =>
      resolve(
        error
          ? { kind: 'none', reason: `${name} cannot start (${stderr.trim() || error.code})` }
          : { kind: mac ? 'sandbox-exec' : 'bubblewrap', path },
      ),
    );
  });
}
