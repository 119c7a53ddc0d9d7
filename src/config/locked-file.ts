import { accessSync, constants, existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { messageOf, SwitchError } from '../result/errors.ts';

export interface Replacement {
  text: string;
  /** Mode 600; otherwise the file keeps its mode. */
  private: boolean;
}

const LOCK_RETRIES = { retries: 300, factor: 1.2, minTimeout: 10, maxTimeout: 100, randomize: true };

/** Also for a link whose target is yet to be made. */
function targetOf(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? resolve(realpathSync(dirname(path)), readlinkSync(path)) : path;
}

/** Replaces a file atomically, one process at a time. `change` reads it under the lock; null leaves it alone. */
export async function updateFile(
  path: string,
  change: () => Promise<Replacement | null> | Replacement | null,
  prepare?: () => unknown,
): Promise<void> {
  const [{ default: lockfile }, { writeFile }] = await Promise.all([import('proper-lockfile'), import('atomically')]);
  try {
    prepare?.();
    const file = targetOf(path);
    // The lock retries every error, so a read-only folder has to be found first.
    accessSync(dirname(file), constants.W_OK);
    const release = await lockfile.lock(file, { realpath: false, retries: LOCK_RETRIES });
    try {
      const replacement = await change();
      if (!replacement) return;
      const mode = replacement.private ? 0o600 : (statSync(file, { throwIfNoEntry: false })?.mode ?? 0o644);
      await writeFile(file, replacement.text, { mode });
    } finally {
      await release();
    }
  } catch (thrown) {
    if (thrown instanceof SwitchError) throw thrown;
    const reason = messageOf(thrown).split(',')[0];
    const hint = 'check the folder and its permissions; CLI_SWITCH_HOME moves ~/.cli-switch';
    throw new SwitchError('CONFIG_INVALID', `cannot write ${path} (${reason})`, hint);
  }
}
