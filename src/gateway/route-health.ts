import { setTimeout as sleep } from 'node:timers/promises';

const FAILURES_BEFORE_REST = 2;
const REST_MS = 60_000;

/** What the runs of a batch or a server learn together: which routes keep failing, and when to hold back. */
export class RouteHealth {
  readonly #failures = new Map<string, { count: number; at: number }>();
  readonly #pausedUntil = new Map<string, number>();

  failed(route: string): void {
    this.#failures.set(route, { count: (this.#failures.get(route)?.count ?? 0) + 1, at: Date.now() });
  }

  succeeded(route: string): void {
    this.#failures.delete(route);
  }

  isResting(route: string): boolean {
    const failures = this.#failures.get(route);
    return failures !== undefined && failures.count >= FAILURES_BEFORE_REST && Date.now() - failures.at < REST_MS;
  }

  pause(route: string, milliseconds: number): void {
    this.#pausedUntil.set(route, Math.max(this.#pausedUntil.get(route) ?? 0, Date.now() + milliseconds));
  }

  async resumed(route: string, signal: AbortSignal): Promise<void> {
    const remaining = (): number => (this.#pausedUntil.get(route) ?? 0) - Date.now();
    while (remaining() > 0) await sleep(remaining(), undefined, { signal });
  }
}
