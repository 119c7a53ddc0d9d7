import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { machine } from '../support/cli.js';
import { serve } from './server.js';

const COMPLETIONS = '/v1/chat/completions';

async function call({ origin, token }, path, { headers, body } = {}) {
  const outgoing = request(origin + path, {
    method: body === undefined ? 'GET' : 'POST',
    headers: { authorization: `Bearer ${token}`, ...headers },
  });
  const [response] = await once(outgoing.on('error', () => {}).end(body), 'response');
  return { status: response.statusCode, ...(await json(response)).error };
}

test('every path needs the token, a loopback Host and no foreign Origin', async () => {
  const server = await serve(await machine({ script: ['unused'] }));
  expect(server.origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  for (const path of ['/', '/api/runs', '/v1/models', '/nothing']) {
    const codeWith = async (headers) => (await call(server, path, { headers })).code;
    expect(await codeWith({ authorization: '' })).toBe('invalid_api_key');
    expect(await codeWith({ authorization: `Bearer ${server.token}x` })).toBe('invalid_api_key');
    expect(await codeWith({ host: 'localhost.example.com' })).toBe('invalid_host');
    expect(await codeWith({ origin: 'http://127.0.0.1:1' })).toBe('invalid_origin');
  }
  expect((await call({ ...server, token: '' }, `/api/runs?token=${server.token}`)).status).toBe(401);
  expect((await call(server, '/api/runs', { headers: { origin: server.origin } })).status).toBe(200);
});

test('a bad request is refused by name, and starts no run', async () => {
  const user = await machine({ script: ['unused'] });
  const server = await serve(user);
  const send = (body, headers) => call(server, COMPLETIONS, { body, headers });
  const saying = (content, more) => JSON.stringify({ messages: [{ role: 'user', content }], ...more });
  const image = (url) => saying([{ type: 'image_url', image_url: { url } }]);

  for (const [body, mention] of [
    ['{', 'not JSON'],
    ['null', 'expected object'],
    ['{"messages":[]}', 'from the user'],
    [saying(' '), 'empty'],
    [saying('hi', { n: 2 }), 'one run'],
    [saying('hi', { tools: [{ type: 'function' }], tool_choice: 'required' }), 'its own tools'],
    [image(`${user.relay.url}/a.png`), 'data: URL'],
    [image('data:image/png;base64,aGVsbG8='), 'image 1 is not a PNG'],
    [saying([{ type: 'file', file: {} }]), 'only text and image_url'],
  ])
    expect(await send(body)).toMatchObject({ status: 400, message: expect.stringContaining(mention) });
  const huge = Buffer.alloc(33 * 1024 * 1024, ' ');
  for (const headers of [{}, { 'transfer-encoding': 'chunked' }])
    expect(await send(huge, headers)).toMatchObject({ status: 413, code: 'INPUT_TOO_LARGE' });
  expect((await call(server, COMPLETIONS)).status).toBe(405);
  expect((await call(server, '/api/runs/..%2F..')).status).toBe(404);
  expect(user.relay.requests).toEqual([]);
});

test('a chosen token is used, and is neither printed nor given to the agent', async () => {
  const token = 'my-own-token-0123456789';
  const user = await machine({ script: [{ shell: 'env' }, 'Seen.'] });
  const server = await serve(user, [], { CLI_SWITCH_SERVE_TOKEN: token });
  await server.client.chat.completions.create({ model: 'claude', messages: [{ role: 'user', content: 'explain it' }] });
  expect(user.relay.requests[1].text.includes('TMPDIR=')).toBe(true);
  expect(user.relay.requests[1].text.includes(token)).toBe(false);
  server.child.kill('SIGINT');
  expect(JSON.stringify(await server.done)).not.toContain(token);
});

test('a weak token, a bad port or a taken one stops the start', async () => {
  const user = await machine();
  const { port } = new URL((await serve(user)).origin);
  const problem = async (flags, env) => (await user.cli(['serve', '--json', ...flags], { env })).error.message;
  expect(await problem(['--port', '0'], { CLI_SWITCH_SERVE_TOKEN: 'short' })).toContain('at least 16');
  expect(await problem(['--port', '70000'])).toContain('--port');
  expect(await problem(['--port', port])).toContain('EADDRINUSE');
});

test('a seventeenth request waits its turn, and unfinished ones do not keep the server from stopping', async () => {
  const server = await serve(await machine());
  const headers = { authorization: `Bearer ${server.token}`, expect: '100-continue' };
  const begin = () => request(server.origin + COMPLETIONS, { method: 'POST', headers }).on('error', () => {});
  await Promise.all(Array.from({ length: 16 }, () => once(begin(), 'continue')));
  expect(await call(server, COMPLETIONS, { body: '{}' })).toMatchObject({ status: 429, code: 'too_many_runs' });
  server.child.kill('SIGTERM');
  expect((await server.done).code).toBe(0);
});
