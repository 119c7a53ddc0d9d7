import type { IncomingHttpHeaders } from 'node:http';
import type { RelayError } from './relay-error.ts';

const FIRST_DELAY_MS = 400;
// Beyond this, another route or a later job is the better use of the time.
const LONGEST_WAIT_MS = 60_000;

export function retryAfterMs(headers: IncomingHttpHeaders): number | undefined {
  const value = headers['retry-after'];
  const milliseconds = headers['retry-after-ms']
    ? Number(headers['retry-after-ms'])
    : value && (Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000);
  return typeof milliseconds === 'number' && !Number.isNaN(milliseconds) ? Math.max(0, milliseconds) : undefined;
}

/** How long to wait before the next try, or null to give up. */
export function retryDelay(error: RelayError, retriesMade: number, maxRetries: number): number | null {
  if (!error.transient || retriesMade >= maxRetries) return null;
  if (error.retryAfterMs !== undefined) return error.retryAfterMs > LONGEST_WAIT_MS ? null : error.retryAfterMs;
  // Jitter keeps parallel jobs from returning together.
  return Math.min(LONGEST_WAIT_MS, FIRST_DELAY_MS * 2 ** retriesMade * (1 + Math.random() / 4));
}
