import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { finished } from 'node:stream/promises';
import type { Protocol } from '../../../generated/types.ts';
import { hostOf, type KeyCredential } from '../../gateway/credentials.ts';
import { startProxy } from '../../gateway/proxy.ts';
import { RouteHealth } from '../../gateway/route-health.ts';
import { type SwitchError, toSwitchError } from '../../result/errors.ts';
import { type Line, silent } from './line.ts';

export const PROBE_PROMPT = 'This is a connection check. Use no tools, and reply with the one word OK.';
export const ANTHROPIC_VERSION = { 'anthropic-version': '2023-06-01' };

// The least that the Responses API accepts.
const MOST_TOKENS = 16;
const MESSAGES = [{ role: 'user', content: PROBE_PROMPT }];

// Streamed, as the agents' requests are. The proxy puts the model in.
const REQUESTS: Record<Protocol, { path: string; body: object; headers?: Record<string, string> }> = {
  messages: {
    path: '/v1/messages',
    body: { messages: MESSAGES, max_tokens: MOST_TOKENS, stream: true },
    headers: ANTHROPIC_VERSION,
  },
  responses: {
    path: '/v1/responses',
    body: { input: MESSAGES, max_output_tokens: MOST_TOKENS, store: false, stream: true },
  },
  chat: {
    path: '/v1/chat/completions',
    body: { messages: MESSAGES, max_completion_tokens: MOST_TOKENS, stream: true },
  },
  gemini: {
    path: '/v1beta/models/model:streamGenerateContent?alt=sse',
    body: {
      contents: [{ role: 'user', parts: [{ text: PROBE_PROMPT }] }],
      generationConfig: { maxOutputTokens: MOST_TOKENS },
    },
  },
};

/** Asks a model for one word, through the proxy that a run uses. Null when it answered. */
export async function probe(
  { settings, keyring, meter, redactor, signal, seconds }: Line,
  credential: KeyCredential,
  protocol: Protocol,
  model: string,
): Promise<SwitchError | null> {
  const failure = new AbortController();
  const proxy = await startProxy(
    {
      ...{ credential, protocol, model, keyring, meter, redactor },
      env: settings.env,
      prices: settings.config.prices,
      maxRetries: 0,
      health: new RouteHealth(),
      ready: Promise.resolve(),
      onUsage() {},
      onRetry() {},
    },
    (error) => failure.abort(error),
  );
  const deadline = setTimeout(() => failure.abort(silent(hostOf(credential) ?? '', seconds)), seconds * 1000);
  const { path, body, headers } = REQUESTS[protocol];
  let broken: unknown;
  try {
    const outgoing = request(proxy.url + path, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json', authorization: `Bearer ${proxy.token}` },
      agent: false,
      signal: AbortSignal.any([signal, failure.signal]),
    });
    const [reply] = await once(outgoing.on('error', () => {}).end(JSON.stringify(body)), 'response');
    await finished((reply as IncomingMessage).resume());
  } catch (thrown) {
    broken = thrown;
  } finally {
    clearTimeout(deadline);
    await proxy.close();
  }
  signal.throwIfAborted();
  return proxy.replies > 0 ? null : toSwitchError(failure.signal.reason ?? proxy.lastFailure ?? broken);
}
