import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, request as send } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BOTH_AGENTS, KEY, machine } from '../support/cli.js';
import { sse } from '../support/relay.js';
import { APPEND, EDIT, TASK } from '../support/scripts.js';

const QUESTION = 'explain parse.js';
const inStream = (error) => ({
  status: 200,
  headers: { 'content-type': 'text/event-stream' },
  body: sse({ type: 'error', error }),
});

describe.each(BOTH_AGENTS)('%s', (agent) => {
  const flags = ['--agent', agent];

  test.each([
    ['AUTH_FAILED', { status: 401, message: `bad key ${KEY}` }],
    ['QUOTA_EXCEEDED', { status: 402 }],
    ['MODEL_NOT_FOUND', { status: 400, message: 'x is not a valid model ID' }],
    ['GATEWAY_INCOMPATIBLE', { status: 200, headers: { 'content-type': 'text/html' }, body: '<html>Sign in</html>' }],
    ['QUOTA_EXCEEDED', inStream({ type: 'billing_error', message: 'insufficient credits' })],
  ])('a hopeless reply ends the run as %s after one request', async (expected, reply) => {
    const user = await machine({ script: [reply] });
    const { code, error, stdout, stderr } = await user.run(TASK, flags);
    expect([code, error.code, error.retryable]).toEqual([4, expected, false]);
    expect(user.relay.requests).toHaveLength(1);
    expect(stdout + stderr).not.toContain(KEY);
  });

  test('a cut stream is survived, and no tool runs twice', async () => {
    const user = await machine({ script: [APPEND, { text: 'Lost.', cut: true }, 'Done.'] });
    expect((await user.run(TASK, flags)).data).toMatchObject({ status: 'succeeded', answer: 'Done.' });
    expect(user.read('parse.js').match(/validated/g)).toHaveLength(1);
  });

  test('a stream that is always cut is no success', async () => {
    const user = await machine({ script: [{ text: 'Lost.', cut: true }] });
    expect(await user.run(TASK, flags)).toMatchObject({ code: 75, error: { code: 'GATEWAY_UNAVAILABLE' } });
  });

  test('a 429 and an overload inside a stream are retried, as Retry-After says', async () => {
    const limited = { status: 429, headers: { 'retry-after': '1' } };
    const user = await machine({ script: [limited, inStream({ type: 'overloaded_error', message: 'busy' }), 'Fine.'] });
    expect((await user.run(QUESTION, flags)).data.answer).toBe('Fine.');
    const [first, second] = user.relay.requests;
    expect(second.time - first.time).toBeGreaterThanOrEqual(990);
  });

  test('a prefix and /v1 in the relay URL are kept once, and extra headers are sent', async () => {
    const user = await machine({ script: ['Fine.'], config: { gateway: { headers: { 'x-team': 'core' } } } });
    await user.run(QUESTION, flags, { env: { SWITCH_BASE_URL: `${user.relay.url}/llm/v1/` } });
    const [{ path, headers }] = user.relay.requests;
    expect(path).toMatch(/^\/llm\/v1\/(messages|responses)/);
    expect(headers['x-team']).toBe('core');
  });

  test('a conversation that is too long is CONTEXT_OVERFLOW', async () => {
    const tooLong = {
      error: { type: 'invalid_request_error', code: 'context_length_exceeded', message: 'prompt is too long' },
    };
    const user = await machine({ script: [{ status: 400, body: tooLong }] });
    expect((await user.run(QUESTION, flags)).error.code).toBe('CONTEXT_OVERFLOW');
  });

  test("cached tokens are counted once, and the relay's cost and model are reported", async () => {
    const cached =
      agent === 'codex'
        ? '"input_tokens":1000,"input_tokens_details":{"cached_tokens":600},"cost":0.25'
        : '"input_tokens":400,"cache_read_input_tokens":600,"cost":0.25';
    const rewrite = (text) => text.replaceAll('"input_tokens":1000', cached);
    const user = await machine({ script: [{ text: 'Fine.', model: 'swapped-model', rewrite }] });
    const { data } = await user.run(QUESTION, flags);
    expect(data.usage).toMatchObject({
      input_tokens: 400,
      cached_input_tokens: 600,
      cost_usd: 0.25,
      cost_source: 'relay',
    });
    expect(data.steps[0].model).toBe('swapped-model');
  });
});

test('a refused connection is GATEWAY_UNAVAILABLE, with no other agent tried', async () => {
  const user = await machine({ script: EDIT });
  user.relay.close();
  const { code, error, data } = await user.run(TASK);
  expect([code, error.code, error.retryable, data.steps.length]).toEqual([75, 'GATEWAY_UNAVAILABLE', true, 1]);
});

test('retries are bounded', async () => {
  const user = await machine({
    script: [{ status: 503, headers: { 'retry-after': '0' } }],
    config: { gateway: { max_retries: 2 } },
  });
  expect((await user.run(TASK, ['--agent', 'claude'])).code).toBe(75);
  expect(user.relay.requests).toHaveLength(3);
});

test('a rejected beta header is dropped for the rest of the step', async () => {
  const refuseBetas = (action) => (request) =>
    request.headers['anthropic-beta'] ? { status: 400, message: 'invalid beta flag' } : action;
  const user = await machine({ script: [APPEND, APPEND, 'Done.'].map(refuseBetas) });
  expect((await user.run(TASK, ['--agent', 'claude'])).ok).toBe(true);
  expect(user.relay.requests.map(({ headers }) => 'anthropic-beta' in headers)).toEqual([true, false, false]);
});

test('a redirect is not followed with the key', async () => {
  const elsewhere = await machine({ script: ['Stolen.'] });
  const user = await machine({
    script: [{ status: 307, headers: { location: `${elsewhere.relay.url}/v1/messages` } }],
  });
  expect((await user.run(QUESTION)).error.code).toBe('GATEWAY_INCOMPATIBLE');
  expect(elsewhere.relay.requests).toEqual([]);
});

test("the step's token opens only model endpoints, for the routed model", async () => {
  const call = (path, token) =>
    `node -e 'fetch(process.env.ANTHROPIC_BASE_URL + "${path}", { method: "POST", headers: { authorization: "Bearer " + ${token} }, body: JSON.stringify({ model: "dearest", messages: [] }) }).then((reply) => console.log(reply.status))'`;
  const own = 'process.env.ANTHROPIC_AUTH_TOKEN';
  const calls = [call('/v1/keys', own), call('/v1/messages', '"guess"'), call('/v1/messages', own)];
  const user = await machine({ script: [{ shell: `(${calls.join(';')}) > statuses` }, 'Done.'] });
  const { data } = await user.run(TASK, ['--agent', 'claude']);
  expect(user.read('statuses')).toBe('404\n401\n200\n');
  expect(user.relay.requests.map(({ model }) => model)).toEqual(Array(3).fill(data.route.model));
  expect(data.usage.output_tokens).toBe(300);
});

describe('a company network', () => {
  function certificate() {
    const dir = mkdtempSync(`${tmpdir()}/ca-`);
    onTestFinished(() => rmSync(dir, { recursive: true }));
    const subject = '-subj /CN=relay.test -addext subjectAltName=DNS:relay.test,IP:127.0.0.1';
    const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert ${subject}`;
    execFileSync('openssl', args.split(' '), { cwd: dir, stdio: 'pipe' });
    return { file: `${dir}/cert`, tls: { key: readFileSync(`${dir}/key`), cert: readFileSync(`${dir}/cert`) } };
  }

  /** Leads every address to the relay. */
  async function outboundProxy(relay) {
    const { port } = new URL(relay.url);
    const asked = [];
    const server = createServer((incoming, response) => {
      asked.push(new URL(incoming.url).host);
      const { method, headers } = incoming;
      const options = { host: '127.0.0.1', port, path: new URL(incoming.url).pathname, method, headers };
      incoming.pipe(send(options, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))));
    }).on('connect', ({ url }, socket) => {
      asked.push(url);
      socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return { url: `http://127.0.0.1:${server.address().port}`, asked };
  }

  test.each(BOTH_AGENTS)(
    '%s reaches the relay through its proxy and private CA; loopback goes direct',
    async (agent) => {
      const { file, tls } = certificate();
      const user = await machine({ script: ['Fine.'], tls });
      const { url, asked } = await outboundProxy(user.relay);
      const env = { SWITCH_BASE_URL: 'https://relay.test', HTTPS_PROXY: url, HTTP_PROXY: url, SSL_CERT_FILE: file };
      expect((await user.run(QUESTION, ['--agent', agent], { env })).data.answer).toBe('Fine.');
      expect(asked).toEqual(['relay.test:443']);
    },
  );

  test('a plain HTTP relay is reached through http_proxy', async () => {
    const user = await machine({ script: ['Fine.'] });
    const { url, asked } = await outboundProxy(user.relay);
    await user.run(QUESTION, [], { env: { SWITCH_BASE_URL: 'http://relay.test', http_proxy: url } });
    expect([asked, user.relay.requests.length]).toEqual([['relay.test'], 1]);
  });

  test('an unknown CA gets no key, and the hint names the variable', async () => {
    const user = await machine({ script: ['Fine.'], tls: certificate().tls });
    expect((await user.run(QUESTION)).error.hint).toContain('NODE_EXTRA_CA_CERTS');
    expect(user.relay.requests).toEqual([]);
  });
});

test.each([
  ['claude', '"end_turn"', '"refusal"'],
  ['codex', '"status":"completed"', '"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"}'],
  ['qwen', '"finish_reason":"stop"', '"finish_reason":"content_filter"'],
  ['gemini', '"STOP"', '"MAX_TOKENS"'],
])('a last reply that a limit or a filter stopped is no success for %s', async (agent, whole, stopped) => {
  const script = [{ text: 'Half an ans', rewrite: (text) => text.replaceAll(whole, stopped) }];
  const { error } = await (await machine({ script, agents: [agent] })).run(QUESTION, ['--agent', agent]);
  expect(error).toMatchObject({ code: 'AGENT_FAILED', message: expect.stringContaining('did not complete') });
});

test.each([
  ['an output limit', (text) => text.replace('"end_turn"', '"max_tokens"')],
  ['a cut stream', (text) => text.slice(0, text.indexOf('event: message_delta'))],
])('an answer that Claude Code continues after %s is whole', async (_, rewrite) => {
  const user = await machine({ script: [{ text: 'The first ha', rewrite }, 'lf and the rest.'] });
  expect((await user.run(QUESTION, ['--agent', 'claude'])).data.answer).toBe('The first half and the rest.');
});
