import { on } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { RunOptions } from '../../../generated/types.ts';
import type { Place } from '../../config/settings.ts';
import { checkSize } from '../../result/limits.ts';
import type { Redactor } from '../../result/redaction.ts';
import type { RunRequest } from '../../run/request.ts';
import { decodeText } from '../../validation/text-file.ts';
import { ApiError } from './api-error.ts';

/** What all of a server's requests have in common. */
export interface Service extends Place {
  /** The start of every run's request. */
  base: RunOptions & Pick<RunRequest, 'read_only' | 'shared' | 'base_dir'> & { env: NodeJS.ProcessEnv };
  redactor: Redactor;
  log(line: string): void;
}

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
  /** Aborts when the client goes away or the server stops. */
  signal: AbortSignal;
}

export function sendJson(response: ServerResponse, value: unknown, status = 200): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

export async function readJson({ request, signal }: Exchange): Promise<unknown> {
  checkSize('body', Number(request.headers['content-length'] ?? 0), 'the request');
  const chunks: Buffer[] = [];
  let size = 0;
  // Not the stream's own iterator, which on a refusal would end the connection that the refusal is sent over.
  for await (const [chunk] of on(request, 'data', { signal, close: ['end'] })) {
    size += chunk.length;
    checkSize('body', size, 'the request');
    chunks.push(chunk);
  }
  try {
    return JSON.parse(decodeText(Buffer.concat(chunks), 'the request'));
  } catch {
    throw new ApiError(400, 'invalid_json', 'the request is not JSON');
  }
}
