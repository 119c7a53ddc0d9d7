import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, SwitchError } from '../../result/errors.ts';
import { admit } from './admission.ts';
import { toApiError } from './api-error.ts';
import { eventOf } from './completion-reply.ts';
import { type Service, sendJson } from './exchange.ts';
import { createRouter } from './routes.ts';

const ADDRESS = '127.0.0.1';
const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

function fail({ redactor }: Service, response: ServerResponse, thrown: unknown): void {
  const error = toApiError(thrown);
  const body = redactor.value(error.body);
  if (response.headersSent) response.end(eventOf(body));
  else sendJson(response.setHeader('x-should-retry', String(error.retryable)), body, error.status);
}

/** Returns the server's URL. On the signal it cancels its runs, lets each save its work, and closes. */
export async function listen(service: Service, port: number, token: string, signal: AbortSignal): Promise<string> {
  const route = createRouter(service);
  const open = new Map<AbortController, Promise<void>>();

  async function answer(request: IncomingMessage, response: ServerResponse, ending: AbortController): Promise<void> {
    response.once('close', () => ending.abort());
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    try {
      const url = new URL(`http://${ADDRESS}/${request.url?.slice(1)}`);
      admit(request, url, token);
      signal.throwIfAborted();
      await route({ request, response, url, signal: ending.signal });
    } catch (thrown) {
      fail(service, response, thrown);
      // A client reads the answer only when it has sent all of its request.
      request.resume();
    }
  }

  const server = createServer((request, response) => {
    const ending = new AbortController();
    open.set(
      ending,
      answer(request, response, ending).finally(() => open.delete(ending)),
    );
  });
  await once(server.listen(port, ADDRESS), 'listening').catch((thrown) => {
    throw new SwitchError(
      'USAGE',
      `cannot listen on port ${port} (${messageOf(thrown)})`,
      'name another with --port; 0 takes any free one',
    );
  });

  async function stop(): Promise<void> {
    if (!signal.aborted) await once(signal, 'abort');
    server.close();
    for (const ending of open.keys()) ending.abort();
    await Promise.all(open.values());
    server.closeAllConnections();
  }
  const url = `http://${ADDRESS}:${(server.address() as AddressInfo).port}`;
  void stop();
  return url;
}
