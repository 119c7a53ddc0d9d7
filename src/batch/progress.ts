import { oneLine } from '../report/printable.ts';
import { HEARTBEAT_MS } from '../report/progress.ts';
import type { Watcher } from './pool.ts';

const WIDTH = 200;

/** One line as each run starts, meets trouble and ends. Each begins with the count, so no model's text can begin a CI command. */
export function watchProgress(total: number, write: (line: string) => void): Watcher & { stop(): void } {
  const running = new Set<string>();
  let done = 0;
  const heartbeat = setInterval(() => say(`still working on ${[...running].join(', ')}`), HEARTBEAT_MS).unref();
  function say(text: string): void {
    write(`[${done}/${total}] ${oneLine(text, WIDTH)}`);
    heartbeat.refresh();
  }
  return {
    started: (name) => void running.add(name),
    event(name, event) {
      if (event.type === 'run_started')
        say(`${name}: ${event.route.capability} → ${event.route.agent}, ${event.route.model}`);
      if (event.type === 'error') say(`${name}: ! ${event.message}`);
    },
    ended(name, outcome) {
      running.delete(name);
      done += 1;
      say(`${name}: ${outcome}`);
    },
    stop: () => clearInterval(heartbeat),
  };
}
