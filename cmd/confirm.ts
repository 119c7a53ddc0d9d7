import { createInterface } from 'node:readline/promises';
import { cancelled } from '../src/result/errors.ts';

export const canConfirm = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Anything but yes is no. */
export async function confirm(question: string, signal: AbortSignal): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<never>((_, reject) => terminal.once('close', reject));
  try {
    return /^y(es)?$/i.test((await Promise.race([terminal.question(`${question} [y/N] `, { signal }), closed])).trim());
  } catch {
    throw cancelled();
  } finally {
    terminal.close();
  }
}
