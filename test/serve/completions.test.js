import { expect, test } from 'vitest';
import { BOTH_AGENTS, eventually, expectValid, KEY, machine } from '../support/cli.js';
import { byProtocol, SERVED } from '../support/relay.js';
import { serve } from './server.js';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC';
const EDIT = [{ shell: 'echo checked >> parse.js' }, 'Done.'];
const NO_RETRIES = { gateway: { max_retries: 0 } };

const ask = ({ client }, content, more = {}, options = {}) =>
  client.chat.completions.create({ model: 'claude', messages: [{ role: 'user', content }], ...more }, options);
const failureOf = (promise) => promise.then(() => null).catch((thrown) => thrown);
const storedRuns = async (user) => (await user.cli(['runs', 'list', '--json'])).data.runs;

test.each(BOTH_AGENTS)('%s gets the system message, the earlier turns and the image', async (agent) => {
  const user = await machine({ script: [`It is red. ${KEY}`] });
  const { client } = await serve(user);
  const image = { type: 'image_url', image_url: { url: `data:image/png;base64,${PIXEL}` } };
  const completion = await client.chat.completions.create({
    model: agent,
    temperature: 0,
    reasoning_effort: 'minimal',
    tools: [{ type: 'function', function: { name: 'look' } }],
    tool_choice: 'auto',
    messages: [
      { role: 'system', content: 'Answer like a sailor.' },
      { role: 'user', content: 'what is parse.js for?' },
      { role: 'assistant', content: null, tool_calls: [{ id: '1', type: 'function', function: { name: 'look' } }] },
      { role: 'tool', tool_call_id: '1', content: 'one export' },
      { role: 'assistant', content: 'For reading JSON.' },
      { role: 'user', content: [{ type: 'text', text: 'what colour is this?' }, image] },
    ],
  });

  expect(completion).toMatchObject({
    object: 'chat.completion',
    choices: [{ message: { role: 'assistant', content: 'It is red. [redacted]' }, finish_reason: 'stop' }],
    usage: { prompt_tokens: SERVED.input, completion_tokens: SERVED.output },
  });
  expect(expectValid('result', completion.cli_switch).data.route.agent).toBe(agent);
  const [{ text }] = user.relay.requests;
  for (const part of [
    'like a sailor',
    'parse.js for?',
    'one export',
    'For reading JSON.',
    'what colour',
    'iVBORw0KGgo',
  ])
    expect(text.includes(part), part).toBe(true);
});

test('the models are auto, the tiers and the installed agents', async () => {
  const user = await machine({
    script: ['Fine.'],
    agents: ['claude'],
    config: { gateway: { models: { premium: 'big' } } },
  });
  const server = await serve(user);
  const { models } = server.client;
  expect((await models.list()).data.map(({ id }) => id)).toEqual([
    'auto',
    'economy',
    'standard',
    'premium',
    'claude-code',
  ]);
  expect((await models.retrieve('claude-code/premium')).object).toBe('model');
  await ask(server, 'explain parse.js', { model: 'Premium' });
  expect(user.relay.requests[0].model).toBe('big');
  for (const model of ['gpt-4o', 'codex', 'claude/huge'])
    expect(await failureOf(ask(server, 'hi', { model }))).toMatchObject({ status: 404, code: 'model_not_found' });
});

test('a stream shows the work as it happens, and its content is the answer alone', async () => {
  let seeWork;
  const workSeen = new Promise((resolve) => {
    seeWork = resolve;
  });
  const user = await machine({ script: [{ shell: 'cat parse.js' }, () => workSeen.then(() => 'It parses JSON.')] });
  const { client } = await serve(user);
  const stream = client.chat.completions.stream({
    model: 'auto',
    messages: [{ role: 'user', content: 'explain parse.js' }],
    stream_options: { include_usage: true },
  });
  for await (const { choices } of stream) if (choices[0]?.delta.reasoning_content?.includes('cat parse.js')) seeWork();
  expect(await stream.finalChatCompletion()).toMatchObject({
    choices: [{ message: { content: 'It parses JSON.' }, finish_reason: 'stop' }],
    usage: { total_tokens: 2 * (SERVED.input + SERVED.output) },
  });
});

test('response_format is checked, and a wrong answer repaired', async () => {
  const server = await serve(await machine({ script: [{ json: { lines: 'one' } }, { json: { lines: 1 } }] }));
  const schema = { type: 'object', properties: { lines: { type: 'integer' } }, required: ['lines'] };
  const { choices } = await ask(server, 'how long is parse.js?', {
    response_format: { type: 'json_schema', json_schema: { name: 'length', schema } },
  });
  expect(JSON.parse(choices[0].message.content)).toEqual({ lines: 1 });
});

test.each([
  [[], false],
  [['--allow-edits'], true],
])('with the flags %j, a request edits: %s', async (flags, edits) => {
  const user = await machine({ script: EDIT });
  await ask(await serve(user, flags), 'add input validation to parse.js');
  expect(user.read('parse.js').includes('checked')).toBe(edits);
});

test.each([
  [{ status: 401 }, false, 502, 'AUTH_FAILED'],
  [{ status: 429 }, true, 429, 'RATE_LIMITED'],
])('the relay fault %j before any work is an HTTP error (stream: %s)', async (fault, stream, status, code) => {
  const server = await serve(await machine({ script: [fault], agents: ['claude'], config: NO_RETRIES }));
  const error = await failureOf(ask(server, 'explain parse.js', { stream }, { maxRetries: 0 }));
  expect(error).toMatchObject({ status, code });
  expect(error.headers.get('x-should-retry')).toBe(String(status === 429));
});

test('a failure in the middle of a stream is an error, not a short answer', async () => {
  const server = await serve(await machine({ script: [{ shell: 'ls' }, { status: 401 }], agents: ['claude'] }));
  const stream = await ask(server, 'explain parse.js', { stream: true });
  const deltas = [];
  const error = await failureOf(
    (async () => {
      for await (const { choices } of stream) deltas.push(choices[0].delta);
    })(),
  );
  expect(error).toMatchObject({ code: 'AUTH_FAILED', type: 'server_error' });
  expect(deltas.map(({ content }) => content ?? '').join('')).toBe('');
});

test('the client does not repeat a run that failed after an edit', async () => {
  const user = await machine({ script: [EDIT[0], { status: 503 }], agents: ['claude'], config: NO_RETRIES });
  const error = await failureOf(ask(await serve(user, ['--allow-edits']), 'add input validation to parse.js'));
  expect(error.status).toBe(503);
  expect(await storedRuns(user)).toMatchObject([{ run_id: error.error.run_id }]);
});

test('a route that keeps failing is skipped by later requests', async () => {
  const user = await machine({
    script: byProtocol({ messages: [{ status: 503 }], responses: ['Fine.'] }),
    config: { ...NO_RETRIES, routing: { default_agent: 'claude-code', fallback: ['codex'] } },
  });
  const server = await serve(user);
  const agentsTried = async () =>
    (await ask(server, 'explain parse.js', { model: 'auto' })).cli_switch.data.steps.map(({ agent }) => agent);
  expect([await agentsTried(), await agentsTried(), await agentsTried()]).toEqual([
    BOTH_AGENTS,
    BOTH_AGENTS,
    ['codex'],
  ]);
});

test('a client that goes away cancels its run, and so does stopping the server; the patch is saved', async () => {
  const user = await machine({ script: [{ hang: true }, EDIT[0], { hang: true }] });
  const server = await serve(user, ['--allow-edits', '--execution', 'patch-only']);
  const leaving = new AbortController();
  const first = failureOf(ask(server, 'explain parse.js', {}, { signal: leaving.signal }));
  await eventually(() => user.relay.requests.length).toBe(1);
  leaving.abort();
  await first;
  await eventually(async () => (await storedRuns(user))[0].error).toBe('CANCELLED');

  const second = failureOf(ask(server, 'add input validation to parse.js'));
  await eventually(() => user.relay.requests.length).toBe(3);
  server.child.kill('SIGTERM');
  expect(await second).toMatchObject({ status: 503, code: 'CANCELLED' });
  expect((await server.done).code).toBe(0);
  expect((await user.cli(['runs', 'show', '--json'])).data.result.data.changes.files).toHaveLength(1);
});
