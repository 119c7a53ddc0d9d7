import { checkSize } from '../result/limits.ts';

/** Splits text into lines. Unlike node:readline it keeps U+2028 inside a JSON line, and bounds a line's length. */
export function createLineSplitter(onLine: (line: string) => void): { feed(text: string): void; end(): void } {
  let pending = '';
  return {
    feed(text) {
      const [first = '', ...rest] = text.split('\n');
      pending += first;
      checkSize('event line', pending.length, "a line of the agent's output");
      for (const part of rest) {
        onLine(pending);
        pending = part;
      }
    },
    end() {
      if (pending) onLine(pending);
      pending = '';
    },
  };
}
