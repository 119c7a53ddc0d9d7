import { once } from 'node:events';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Price, Protocol, Usage } from '../../generated/types.ts';
import { SwitchError } from '../result/errors.ts';
import type { Redactor } from '../result/redaction.ts';
import { totalTokens } from '../result/usage.ts';
import { withCost } from './cost.ts';
import { hostOf, type KeyCredential } from './credentials.ts';
import type { Keyring } from './keyring.ts';
import type { Meter } from './meter.ts';
import type { ModelRequest } from './protocols/wire.ts';
import { WIRES } from './protocols/wires.ts';
import { classifyRelayError, cutShort, type Exchange, isWebPage, RelayError, unreachable } from './relay-error.ts';
import { ReplyReader } from './reply-reader.ts';
import { retryAfterMs, retryDelay } from './retry.ts';
import type { RouteHealth } from './route-health.ts';
import { Upstream } from './upstream.ts';

export interface ForwardOptions {
  credential: KeyCredential;
  protocol: Protocol;
  model: string;
  env: NodeJS.ProcessEnv;
  prices: Record<string, Price>;
  maxRetries: number;
  keyring: Keyring;
  meter: Meter;
  health: RouteHealth;
  redactor: Redactor;
  /** No reply reaches the agent before this, so it can start while the starting tree is still being recorded. */
  ready: Promise<unknown>;
  onUsage(usage: Usage): void;
  onRetry(message: string): void;
}

export interface Call extends ModelRequest {
  bytes: Buffer | string;
  headers: IncomingHttpHeaders;
  /** Whether it asks the model for a reply; the agent can do without other calls. */
  generates: boolean;
  response: ServerResponse;
  signal: AbortSignal;
}

/** A failure of which the agent has seen nothing yet. */
interface Refusal {
  error: RelayError;
  status: number;
  body: string;
}

const OWN_HEADERS =
  /^(host|connection|keep-alive|transfer-encoding|content-length|content-encoding|expect|upgrade|te|(set-)?cookie|authorization|proxy-.*|(x-|x-goog-)?api-key)$/;
const ERROR_BODY_BYTES = 65_536;

const passable = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !OWN_HEADERS.test(name)));

function withoutBetas(call: Call): Call {
  const { 'anthropic-beta': _betas, ...headers } = call.headers;
  // The field is valid only together with its beta.
  const { context_management: _field, ...body } = call.body;
  return { ...call, headers, body, bytes: JSON.stringify(body) };
}

/** Carries one step's calls to the relay: swaps the key in, retries before the first byte, and meters what returns. */
export class Forwarder {
  /** As the relay named it. */
  modelSeen: string | undefined;
  /** Of the last reply. */
  earlyStop: string | undefined;
  readonly #options: ForwardOptions;
  readonly #upstream: Upstream;
  readonly #exchange: Exchange;
  #betasRejected = false;

  constructor(options: ForwardOptions) {
    const { credential, env, model, protocol } = options;
    this.#options = options;
    this.#upstream = new Upstream(credential, env);
    this.#exchange = { host: hostOf(credential) ?? '', keySource: credential.source, model, protocol };
  }

  /** Throws what ends the step. Returns a failure that the agent was shown and may recover from, or null. */
  async forward(original: Call): Promise<RelayError | null> {
    const { credential, keyring, meter, health, model, maxRetries, onRetry } = this.#options;
    const route = `${credential.baseUrl} ${model}`;
    let call = this.#betasRejected ? withoutBetas(original) : original;
    let keyRenewed = false;
    for (let retries = 0; ; ) {
      await health.resumed(route, call.signal);
      meter.check();
      const outcome = await this.#attempt(call);
      if (outcome === null && call !== original) this.#betasRejected = true;
      if (outcome === null || outcome instanceof RelayError) return outcome;
      const { error, status, body } = outcome;
      const delay = call.generates ? retryDelay(error, retries, maxRetries) : null;
      if (error.code === 'AUTH_FAILED' && !keyRenewed && keyring.forget(credential)) {
        keyRenewed = true;
      } else if (error.code === 'GATEWAY_INCOMPATIBLE' && error.scope === 'request' && call.headers['anthropic-beta']) {
        call = withoutBetas(call);
      } else if (delay !== null) {
        retries += 1;
        onRetry(`${error.message}; retry ${retries} of ${maxRetries}`);
        if (error.code === 'RATE_LIMITED') health.pause(route, delay);
        else await sleep(delay, undefined, { signal: call.signal });
      } else if (call.generates && error.scope !== 'request') {
        throw error;
      } else {
        // An agent can answer an overflow by compacting, and a rejected field by dropping it.
        call.response.writeHead(status, { 'content-type': 'application/json' }).end(body);
        return error;
      }
    }
  }

  close(): void {
    this.#upstream.close();
  }

  #refusal(status: number | null, rawBody: string): Refusal {
    // Relays echo the key in their complaints.
    const body = this.#options.redactor.text(rawBody);
    return {
      error: classifyRelayError(status, body, this.#exchange),
      status: status !== null && status >= 400 ? status : 400,
      body,
    };
  }

  async #attempt(call: Call): Promise<Refusal | RelayError | null> {
    const { credential, keyring, protocol } = this.#options;
    const key = await keyring.key(credential);
    let reply: IncomingMessage;
    try {
      reply = await this.#upstream.send({
        method: 'POST',
        path: call.path,
        protocol,
        key,
        headers: passable(call.headers),
        body: call.bytes,
        signal: call.signal,
      });
    } catch (thrown) {
      call.signal.throwIfAborted();
      return { error: unreachable(thrown as Error, this.#exchange), status: 502, body: '{}' };
    }
    const status = reply.statusCode ?? 502;
    if (status < 300) return this.#pass(reply, call);
    const refusal = this.#refusal(status, await readStart(reply));
    refusal.error.retryAfterMs = retryAfterMs(reply.headers);
    return refusal;
  }

  async #pass(reply: IncomingMessage, { response, signal, generates }: Call): Promise<Refusal | RelayError | null> {
    const reader = new ReplyReader(WIRES[this.#options.protocol]);
    const held: Buffer[] = [];
    const release = async (): Promise<void> => {
      if (!response.headersSent) {
        await this.#options.ready;
        response.writeHead(reply.statusCode ?? 200, passable(reply.headers));
      }
      for (const chunk of held.splice(0)) if (!response.write(chunk)) await once(response, 'drain', { signal });
    };
    try {
      for await (const chunk of reply) {
        if (!response.headersSent && held.length === 0 && isWebPage(chunk.toString('latin1', 0, 64)))
          return this.#refusal(200, '<');
        reader.feed(chunk);
        if (reader.failure) break;
        held.push(chunk);
        if (!reader.isDocument) await release();
      }
    } catch (thrown) {
      if (thrown instanceof SwitchError) throw thrown;
      // An agent may hang up as soon as it has the last event. Any other break is a cut, found below.
      if (!reader.finished) signal.throwIfAborted();
    } finally {
      reader.end();
      this.#count(reader, reply, generates);
    }
    if (reader.failure) {
      const refusal = this.#refusal(null, reader.failure);
      if (!response.headersSent) return refusal;
      if (!refusal.error.transient && refusal.error.scope !== 'request') throw refusal.error;
      // A transient error is shown as a cut, the one fault that every agent retries.
      if (refusal.error.transient) response.destroy();
      else response.end(`\n\nevent: error\ndata: ${refusal.body}\n\n`);
      return refusal.error;
    }
    if (reader.finished || !generates) {
      if (!signal.aborted) await release();
      response.end();
      return null;
    }
    if (reader.isDocument && reply.complete) return this.#refusal(200, Buffer.concat(held).toString());
    if (!response.headersSent) return { error: cutShort(this.#exchange), status: 502, body: '{}' };
    response.destroy();
    return cutShort(this.#exchange);
  }

  #count(
    { tokens, cost, model: modelSeen, finished, earlyStop }: ReplyReader,
    reply: IncomingMessage,
    generates: boolean,
  ): void {
    const { meter, model, prices, onUsage } = this.#options;
    if (generates) {
      this.modelSeen = modelSeen ?? this.modelSeen;
      this.earlyStop = earlyStop;
    }
    // A relay that cannot count may send zeros instead of no usage.
    if (!tokens || (totalTokens(tokens) === 0 && !cost)) {
      if (finished && generates) meter.addUncounted();
      return;
    }
    const header = reply.headers['x-litellm-response-cost'];
    const usage = withCost(tokens, {
      model,
      prices,
      relayCost: cost ?? (header ? Number(header) : undefined),
      oneRequest: true,
    });
    meter.add(usage);
    onUsage(usage);
  }
}

async function readStart(reply: IncomingMessage): Promise<string> {
  let body = '';
  try {
    for await (const text of reply.setEncoding('utf8')) {
      body += text;
      if (body.length > ERROR_BODY_BYTES) break;
    }
  } catch {
    // The status says enough.
  }
  return body;
}
