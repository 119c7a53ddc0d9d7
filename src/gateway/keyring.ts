import { tmpdir } from 'node:os';

import { SwitchError } from '../result/errors.ts';
import type { Redactor } from '../result/redaction.ts';
import type { KeyCredential } from './credentials.ts';

const KEY_COMMAND_TIMEOUT_MS = 60_000;

/** By command, the last key that it printed for any of the runs that share this. */
export type PrintedKeys = Map<string, Promise<string | undefined>>;

/** Gives a credential's key, running `api_key_command` at most once until it is told that the key was refused. */
export class Keyring {
  readonly #env: NodeJS.ProcessEnv;
  readonly #redactor: Redactor;
  readonly #signal: AbortSignal;
  readonly #shared: PrintedKeys;
  #printed: Promise<string> | undefined;
  #last: string | undefined;

  constructor(env: NodeJS.ProcessEnv, redactor: Redactor, signal: AbortSignal, shared: PrintedKeys = new Map()) {
    this.#env = env;
    this.#redactor = redactor;
    this.#signal = signal;
    this.#shared = shared;
  }

  async key({ key, source }: KeyCredential): Promise<string> {
    if ('command' in key) this.#printed ??= this.#nextKey(key.command);
    const value = 'value' in key ? key.value : await this.#printed;
    if (value && /^[\x20-\x7e]+$/.test(value)) return value;
    throw new SwitchError(
      'NO_CREDENTIALS',
      `the key from ${source} is ${value ? 'not one line of plain characters' : 'empty'}`,
      'give the key alone, with nothing around it',
    );
  }

  /** Whether a new key can be had. */
  forget({ key }: KeyCredential): boolean {
    this.#printed = undefined;
    return 'command' in key;
  }

  /** Takes another run's key, unless that is the one just refused. Another's failure may be its own deadline, so it is not shared. */
  #nextKey(command: string): Promise<string> {
    const next = Promise.resolve(this.#shared.get(command)).then(async (known) => {
      this.#last = known && known !== this.#last ? known : await this.#runCommand(command);
      this.#redactor.add([this.#last]);
      return this.#last;
    });
    this.#shared.set(
      command,
      next.catch(() => undefined),
    );
    return next;
  }

  async #runCommand(command: string): Promise<string> {
    // Outside the project, where an agent could have rewritten a script that the command names.
    const cwd = this.#env.HOME ?? tmpdir();
    const { execa } = await import('execa');
    const result = await execa('/bin/sh', ['-c', command], {
      cwd,
      env: this.#env,
      extendEnv: false,
      stdin: 'ignore',
      reject: false,
      timeout: KEY_COMMAND_TIMEOUT_MS,
      cancelSignal: this.#signal,
      // It would install signal handlers in a program that uses the library.
      cleanup: false,
    });
    this.#signal.throwIfAborted();
    const key = (result.stdout ?? '').trim();
    this.#redactor.add([key]);
    if (!result.failed) return key;
    const cause = result.timedOut
      ? 'timed out'
      : `exited with ${result.exitCode}: ${this.#redactor.tail(result.stderr ?? '', 300)}`;
    throw new SwitchError(
      'NO_CREDENTIALS',
      `gateway.api_key_command ${cause}`,
      'run the command by hand, in your home folder; it must print the key',
    );
  }
}
