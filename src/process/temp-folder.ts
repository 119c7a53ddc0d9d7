import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf, SwitchError } from '../result/errors.ts';

/** Lets `make` create something in TMPDIR, which a fresh job may name without having made it. */
export function makeInTempFolder<Made>(env: NodeJS.ProcessEnv, make: (tmp: string) => Made): Made {
  const tmp = resolve(env.TMPDIR || '/tmp');
  try {
    mkdirSync(tmp, { recursive: true });
    return make(tmp);
  } catch (thrown) {
    const message = `cannot make a folder in ${tmp} (${messageOf(thrown).split(',')[0]})`;
    throw new SwitchError('NOT_READY', message, 'set TMPDIR to a folder that you can write');
  }
}
