import type { RunEvent, RunResult } from '../../../generated/types.ts';
import { RouteHealth } from '../../gateway/route-health.ts';
import { SwitchError } from '../../result/errors.ts';
import { run } from '../../run/entry.ts';
import type { RunRequest } from '../../run/request.ts';

// A calling model in a loop must not fill the machine with agents.
const MOST_AT_ONCE = 8;
const RESULTS_KEPT = 50;

export interface LiveRun {
  /** Null when it ended before it got an id. */
  started: Promise<string | null>;
  result: Promise<RunResult>;
  watchers: Set<(event: RunEvent) => void>;
  cancel(): void;
}

/** The runs of one server. The latest results are kept, since the history may be unable to store them. */
export class LiveRuns {
  readonly #health = new RouteHealth();
  readonly #going = new Set<LiveRun>();
  readonly #byId = new Map<string, LiveRun>();
  readonly #closing: AbortSignal;

  constructor(closing: AbortSignal) {
    this.#closing = closing;
  }

  start(request: RunRequest): LiveRun {
    if (this.#going.size >= MOST_AT_ONCE)
      throw new SwitchError(
        'WORKSPACE_BUSY',
        `${MOST_AT_ONCE} runs are going already`,
        'wait for one with get_run, or end one with cancel_run',
      );
    const cancellation = new AbortController();
    const watchers: LiveRun['watchers'] = new Set();
    const result = run({
      ...request,
      signal: AbortSignal.any([this.#closing, cancellation.signal]),
      shared: { health: this.#health },
      onEvent(event) {
        for (const watcher of watchers) watcher(event);
      },
    }).finally(() => this.#going.delete(live));
    const started = new Promise<string | null>((resolve) => {
      watchers.add(({ type, run_id: id }) => {
        if (type !== 'run_started') return;
        this.#remember(id, live);
        resolve(id);
      });
      result.then(() => resolve(null));
    });
    const live: LiveRun = { started, result, watchers, cancel: () => cancellation.abort() };
    this.#going.add(live);
    return live;
  }

  find(id: string): LiveRun | undefined {
    return this.#byId.get(id);
  }

  /** Resolves once each has ended and saved its patch. */
  async settled(): Promise<void> {
    await Promise.all([...this.#going].map(({ result }) => result));
  }

  #remember(id: string, live: LiveRun): void {
    this.#byId.set(id, live);
    const ended = [...this.#byId].filter(([, each]) => !this.#going.has(each));
    for (const [old] of ended.slice(0, -RESULTS_KEPT)) this.#byId.delete(old);
  }
}
