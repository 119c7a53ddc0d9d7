import { fstatSync } from 'node:fs';
import { SwitchError } from '../src/result/errors.ts';
import { LIMITS, type Limit, tooLarge } from '../src/result/limits.ts';

const SILENT_PIPE_MS = 3000;

/** A terminal or a socket is somebody else's channel, not material. */
export function stdinHoldsMaterial(): boolean {
  const stats = fstatSync(0);
  return stats.isFIFO() || stats.isFile();
}

/** Reads stdin to its end. With `onLateData`, a pipe that stays silent counts as empty, and is watched from then on. */
export function readStdin(
  limit: Limit,
  signal: AbortSignal,
  onLateData?: (error: SwitchError) => void,
): Promise<Buffer> {
  const { stdin } = process;
  const chunks: Buffer[] = [];
  let length = 0;
  let gaveUp = false;
  let timer: NodeJS.Timeout | undefined;
  return new Promise<Buffer>((resolve, reject) => {
    const giveUp = (): void => {
      gaveUp = true;
      resolve(Buffer.alloc(0));
    };
    if (onLateData) timer = setTimeout(giveUp, SILENT_PIPE_MS);
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason));
    stdin.on('error', reject).on('end', () => resolve(Buffer.concat(chunks)));
    stdin.on('data', (chunk: Buffer) => {
      clearTimeout(timer);
      if (gaveUp)
        return onLateData?.(
          new SwitchError(
            'USAGE',
            'data arrived on stdin after the run had started without it',
            'pass --context - to wait for it, or --no-stdin to ignore it',
          ),
        );
      chunks.push(chunk);
      length += chunk.length;
      if (length > LIMITS[limit]) reject(tooLarge(limit, 'stdin'));
    });
  }).finally(() => {
    clearTimeout(timer);
    // A pipe that never closes must not keep the process alive.
    if (gaveUp) stdin.unref();
    else stdin.destroy();
  });
}
