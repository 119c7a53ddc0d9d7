import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type SwitchError, toSwitchError } from '../result/errors.ts';
import { parseForeignJson } from '../result/foreign-json.ts';
import { readWithin } from '../result/limits.ts';
import { Forwarder, type ForwardOptions } from './forward.ts';
import { WIRES } from './protocols/wires.ts';
import type { RelayError } from './relay-error.ts';

// Some agents retry without end.
const MOST_FAILURES_IN_A_ROW = 4;

export interface KeyProxy {
  url: string;
  token: string;
  readonly openRequests: number;
  /** When a call last ended, by `performance.now()`. */
  readonly lastActive: number;
  /** Whole replies that the model gave. */
  readonly replies: number;
  /** Why the last call failed; null after one that worked. */
  readonly lastFailure: RelayError | null;
  readonly modelSeen: string | undefined;
  /** What kept the model from completing its last reply. */
  readonly earlyStop: string | undefined;
  close(): Promise<void>;
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response
    .writeHead(status, { 'content-type': 'application/json' })
    .end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message } }));
}

/** A loopback door to the relay's model endpoints for one step. `onFatal` must end the step. */
export async function startProxy(options: ForwardOptions, onFatal: (error: SwitchError) => void): Promise<KeyProxy> {
  const wire = WIRES[options.protocol];
  const forwarder = new Forwarder(options);
  const token = `step-${randomUUID()}`;
  const open = new Set<Promise<void>>();
  const state = {
    replies: 0,
    openRequests: 0,
    lastActive: 0,
    modelSeen: undefined as string | undefined,
    earlyStop: undefined as string | undefined,
    lastFailure: null as RelayError | null,
    failuresInARow: 0,
  };

  async function handle(request: IncomingMessage, response: ServerResponse, signal: AbortSignal): Promise<void> {
    const { headers, method } = request;
    if (headers.authorization !== `Bearer ${token}` && headers[wire.keyHeader ?? ''] !== token)
      return refuse(response, 401, "this is not the step's token");
    const { pathname, search } = new URL(request.url ?? '', 'http://proxy');
    const generates = wire.generatePath.test(pathname);
    if (method !== 'POST' || !(generates || wire.sidePath?.test(pathname)))
      return refuse(response, 404, 'only model endpoints are served');
    const bytes = await readWithin('request', request, "the agent's request");
    const body = parseForeignJson(bytes.toString());
    if (typeof body !== 'object' || body === null) return refuse(response, 400, 'the body is not a JSON object');
    const routed = wire.route({ path: pathname + search, body }, options.model);
    const failure = await forwarder.forward({
      ...routed,
      bytes: routed.body === body ? bytes : JSON.stringify(routed.body),
      headers,
      generates,
      response,
      signal,
    });
    if (!generates) return;
    state.lastFailure = failure;
    state.failuresInARow = failure ? state.failuresInARow + 1 : 0;
    if (!failure) state.replies += 1;
    if (state.failuresInARow >= MOST_FAILURES_IN_A_ROW) throw failure;
  }

  const server = createServer({ noDelay: true, keepAliveTimeout: 0 }, (request, response) => {
    const hangUp = new AbortController();
    response.on('close', () => response.writableEnded || hangUp.abort());
    const handled: Promise<void> = handle(request, response, hangUp.signal)
      // The call stays unanswered: the agent is being stopped, and would only retry.
      .catch((thrown) => void (hangUp.signal.aborted || onFatal(toSwitchError(thrown))))
      .finally(() => {
        open.delete(handled);
        Object.assign(state, {
          openRequests: open.size,
          lastActive: performance.now(),
          modelSeen: forwarder.modelSeen,
          earlyStop: forwarder.earlyStop,
        });
      });
    state.openRequests = open.add(handled).size;
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return Object.assign(state, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token,
    async close() {
      server.close().closeAllConnections();
      await Promise.all(open);
      forwarder.close();
    },
  });
}
