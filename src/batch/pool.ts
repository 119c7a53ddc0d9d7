import { setMaxListeners } from 'node:events';
import pMap from 'p-map';
import type { RunEvent, RunOptions, RunResult } from '../../generated/types.ts';
import type { Caller, Settings } from '../config/settings.ts';
import { type Caps, Meter } from '../gateway/meter.ts';
import { RouteHealth } from '../gateway/route-health.ts';
import { SwitchError, throwable, toSwitchError } from '../result/errors.ts';
import { run } from '../run/entry.ts';
import { rememberingSurvey } from '../run/machine.ts';
import type { RunRequest } from '../run/request.ts';

export interface PoolOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  concurrency: number;
  caps: Caps;
}

/** Told how the runs go. */
export interface Watcher {
  started(name: string): void;
  event(name: string, event: RunEvent): void;
  ended(name: string, outcome: string): void;
}

/** Runs that share a budget, what they learn of failing routes, and a reason to stop. */
export class Pool {
  readonly meter: Meter;
  readonly signal: AbortSignal;
  readonly survey = rememberingSurvey();
  /** What each request starts from. */
  readonly base: RunRequest;
  readonly #caller: Caller;
  readonly #concurrency: number;
  readonly #stopping = new AbortController();
  #cause: SwitchError | undefined;

  constructor({ cwd, env, signal, concurrency, caps }: PoolOptions) {
    this.meter = new Meter(caps);
    this.signal = AbortSignal.any([signal, this.#stopping.signal]);
    setMaxListeners(0, this.signal);
    this.#concurrency = concurrency;
    // Each run reads every variable, which is slow on the process's own object.
    this.#caller = { cwd, env: { ...env } };
    this.base = {
      env: this.#caller.env,
      base_dir: cwd,
      signal: this.signal,
      shared: { meter: this.meter, health: new RouteHealth(), survey: this.survey, keys: new Map(), checkout: true },
    };
  }

  settings(options: RunOptions): Promise<Settings> {
    return this.survey.settings(options, this.#caller);
  }

  /** Why no more runs may start. */
  get obstacle(): SwitchError | null {
    if (this.signal.aborted) return this.#cause ?? toSwitchError(this.signal.reason);
    try {
      this.meter.check();
      return null;
    } catch (thrown) {
      return toSwitchError(thrown);
    }
  }

  /** Ends the runs in progress too; each saves its patch. */
  stop(cause: SwitchError): void {
    this.#cause ??= cause;
    this.#stopping.abort(new SwitchError('CANCELLED', `stopped with the others: ${cause.message}`, cause.hint));
  }

  map<Item, Value>(items: Item[], each: (item: Item) => Promise<Value>): Promise<Value[]> {
    return pMap(items, each, { concurrency: this.#concurrency });
  }

  async run(name: string, request: RunRequest, watcher?: Watcher): Promise<RunResult> {
    watcher?.started(name);
    const result = await run({ ...this.base, ...request, onEvent: (event) => watcher?.event(name, event) });
    const { error } = result;
    // Every other run would send the same key.
    if (error?.code === 'AUTH_FAILED') this.stop(throwable(error));
    return result;
  }
}
