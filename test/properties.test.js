import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { outboundProxy } from '../src/gateway/outbound-proxy.ts';
import { WIRES } from '../src/gateway/protocols/wires.ts';
import { relayUrl } from '../src/gateway/relay-url.ts';
import { ReplyReader } from '../src/gateway/reply-reader.ts';
import { createLineSplitter } from '../src/process/lines.ts';
import { OutputTail } from '../src/process/output-tail.ts';
import { Redactor } from '../src/result/redaction.ts';

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 20270104, numRuns: 300 });
const anyText = fc.string({ unit: 'binary' });
const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
const count = fc.integer({ min: 1, max: 1e6 });

function* inChunks(whole, lengths) {
  for (let at = 0, turn = 0; at < whole.length; turn++) {
    const end = at + lengths[turn % lengths.length];
    yield whole.slice(at, end);
    at = end;
  }
}

describe('a reply reads the same in any chunking and with any line ends', () => {
  const STREAMS = {
    messages: (text, fresh, cached, output) => [
      {
        type: 'message_start',
        message: { usage: { input_tokens: fresh, cache_read_input_tokens: cached, output_tokens: 1 } },
      },
      { type: 'content_block_delta', delta: { text } },
      { type: 'message_delta', usage: { output_tokens: output } },
      { type: 'message_stop' },
    ],
    responses: (delta, fresh, cached, output) => [
      { type: 'response.output_text.delta', delta },
      {
        type: 'response.completed',
        response: {
          usage: {
            input_tokens: fresh + cached,
            input_tokens_details: { cached_tokens: cached },
            output_tokens: output,
          },
        },
      },
    ],
    chat: (content, fresh, cached, output) => [
      { choices: [{ delta: { content }, finish_reason: 'stop' }] },
      {
        choices: [],
        usage: {
          prompt_tokens: fresh + cached,
          prompt_tokens_details: { cached_tokens: cached },
          completion_tokens: output,
        },
      },
    ],
    gemini: (text, fresh, cached, output) => [
      { candidates: [{ content: { parts: [{ text }] } }] },
      {
        candidates: [{ finishReason: 'STOP' }],
        usageMetadata: {
          promptTokenCount: fresh + cached,
          cachedContentTokenCount: cached,
          candidatesTokenCount: output,
        },
      },
    ],
  };

  test.each(Object.keys(STREAMS))('%s', (protocol) =>
    holds(
      anyText,
      count,
      count,
      count,
      sizes,
      fc.constantFrom('\n', '\r\n'),
      (text, fresh, cached, output, lengths, end) => {
        const events = STREAMS[protocol](text, fresh, cached, output).map(
          (event) => `: ping${end}data: ${JSON.stringify(event)}${end}${end}`,
        );
        const reader = new ReplyReader(WIRES[protocol]);
        for (const chunk of inChunks(Buffer.from(events.join('')), lengths)) reader.feed(chunk);
        reader.end();
        expect([reader.finished, reader.failure, reader.tokens]).toEqual([
          true,
          undefined,
          { input_tokens: fresh, cached_input_tokens: cached, cache_write_tokens: 0, output_tokens: output },
        ]);
      },
    ),
  );
});

test("an agent's lines arrive whole in any chunking", () =>
  holds(fc.array(anyText.map((text) => `${text}\u2028`)), sizes, fc.constantFrom('', '\n'), (values, lengths, last) => {
    const lines = [];
    const splitter = createLineSplitter((line) => line && lines.push(JSON.parse(line)));
    for (const chunk of inChunks(values.map((value) => JSON.stringify(value)).join('\n') + last, lengths))
      splitter.feed(chunk);
    splitter.end();
    expect(lines).toEqual(values);
  }));

describe('redaction', () => {
  const secret = fc.string({ minLength: 8, maxLength: 40 }).map((text) => `sk-${text}!`);

  test('no part of a secret outlives chunking and the cut of a tail', () =>
    holds(
      secret,
      fc.stringMatching(/^[0-9 ]*$/),
      sizes,
      fc.integer({ min: 1, max: 60 }),
      (value, around, lengths, kept) => {
        const tail = new OutputTail(kept);
        for (const chunk of inChunks(`${around}${value}${around}`, lengths)) tail.add(chunk);
        expect(tail.read(new Redactor([value]))).toBe(`${around}[redacted]${around}`.slice(-kept).trim());
      },
    ));

  test('JSON data loses its secrets, also inside JSON text, and nothing else', () =>
    holds(secret, fc.jsonValue(), (value, other) => {
      const masked = new Redactor([value]).value({ other, list: [value, JSON.stringify(value)], [value]: 1 });
      expect(masked).toEqual({ other, list: ['[redacted]', '"[redacted]"'], '[redacted]': 1 });
    }));

  test('a secret that holds another is masked whole', () =>
    holds(secret, secret, (inner, rest) => new Redactor([inner, inner + rest]).text(inner + rest) === '[redacted]'));
});

test('every way to write a relay URL leads to the same endpoint', () =>
  holds(
    fc.array(fc.constantFrom('api', 'llm', 'v1x', 'team-a', 'openai'), { maxLength: 3 }),
    fc.constantFrom('', '/', '/v1', '/v1/', '//v1', '/v1beta', '/v1/chat/completions', '/v1/messages'),
    fc.constantFrom(
      '/v1/messages?beta=true',
      '/v1/responses',
      '/v1/chat/completions',
      '/v1beta/models/m:generateContent',
    ),
    (segments, ending, path) => {
      const root = ['https://relay.test:8443', ...segments].join('/');
      // A version before "openai" is a gateway's own.
      fc.pre(!root.endsWith('v1x/openai'));
      expect(relayUrl(root + ending, path).href).toBe(root + path);
    },
  ));

test.each([
  ['https://relay.corp.test', 'corp.test', false],
  ['https://relay.corp.test', 'other.test, .CORP.test', false],
  ['https://relay.corp.test', '*', false],
  ['https://relay.corp.test', 'corp.test:8443', true],
  ['https://relay.notcorp.test', 'corp.test', true],
  ['https://localhost:4000', '', false],
])('%s with NO_PROXY=%s uses the outbound proxy: %s', (url, exempt, used) => {
  expect(outboundProxy(new URL(url), { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY: exempt })).toBe(
    used ? 'http://proxy.test:3128' : null,
  );
});
