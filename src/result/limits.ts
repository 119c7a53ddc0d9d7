import { SwitchError } from './errors.ts';

const MB = 1024 * 1024;

/** In bytes. */
export const LIMITS = {
  task: MB,
  context: 16 * MB,
  instructions: MB,
  config: MB,
  schema: MB,
  image: 20 * MB,
  body: 32 * MB,
  batch: 32 * MB,
  'event line': 64 * MB,
  request: 128 * MB,
  patch: 256 * MB,
} as const;

export type Limit = keyof typeof LIMITS;

export const tooLarge = (limit: Limit, what: string): SwitchError =>
  new SwitchError(
    'INPUT_TOO_LARGE',
    `${what} is over the ${limit} limit of ${LIMITS[limit] / MB} MiB`,
    'make it smaller, or split the work into several runs',
  );

export function checkSize(limit: Limit, bytes: number, what: string): void {
  if (bytes > LIMITS[limit]) throw tooLarge(limit, what);
}

/** A stream's bytes, refused as soon as they pass the limit. */
export async function readWithin(limit: Limit, stream: AsyncIterable<Buffer>, what: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    checkSize(limit, bytes, what);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
