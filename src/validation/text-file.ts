import { isUtf8 } from 'node:buffer';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { ErrorCode } from '../../generated/types.ts';
import { messageOf, SwitchError } from '../result/errors.ts';
import { checkSize, type Limit } from '../result/limits.ts';

const CHUNK_BYTES = 65_536;

/** Reads no further than the limit, also from a pipe or a device. */
export function readBytes(path: string, limit: Limit, code: ErrorCode = 'USAGE'): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    checkSize(limit, fstatSync(descriptor).size, path);
    const chunks: Buffer[] = [];
    for (let total = 0; ; ) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(descriptor, chunk);
      if (length === 0) return Buffer.concat(chunks);
      total += length;
      checkSize(limit, total, path);
      chunks.push(chunk.subarray(0, length));
    }
  } catch (thrown) {
    if (thrown instanceof SwitchError) throw thrown;
    throw new SwitchError(
      code,
      `cannot read ${path} (${messageOf(thrown).split(',')[0]})`,
      'check the path and its permissions',
    );
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** For logs and diffs, where a stray byte should not stop a run. */
export const decodeMaterial = (bytes: Uint8Array): string => legacyHookDecode(bytes, 'utf-8');

/** For what a person wrote, where a misread character would change the meaning. */
export function decodeText(bytes: Uint8Array, name: string, code: ErrorCode = 'USAGE'): string {
  const text = decodeMaterial(bytes);
  if (text.includes('\0') || (text.includes('\uFFFD') && !isUtf8(bytes)))
    throw new SwitchError(code, `${name} is not UTF-8 text`, 'save it as UTF-8');
  return text.replace(/\r\n?/g, '\n');
}

export const readText = (path: string, limit: Limit, code: ErrorCode = 'USAGE'): string =>
  decodeText(readBytes(path, limit, code), path, code);
