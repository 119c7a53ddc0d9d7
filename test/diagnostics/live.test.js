import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, KEY, machine } from '../support/cli.js';

const MODELS = { economy: 'small', standard: 'medium', premium: 'large' };
const config = { gateway: { models: MODELS } };
const NOT_FOUND = { status: 404, message: 'Not Found' };

const relayWith = (protocols, models) => (request) => {
  if (request.method === 'GET') return { status: 200, body: { data: models.map((id) => ({ id })) } };
  if (!protocols.includes(request.protocol)) return NOT_FOUND;
  return models.includes(request.model) ? 'OK' : { status: 404, message: `The model ${request.model} does not exist` };
};

async function doctor(user, flags = []) {
  const result = await user.cli(['doctor', '--live', '--json', ...flags]);
  return { ...result, check: (name) => result.data.checks.findLast((check) => check.name.startsWith(name)) };
}

test('each agent makes one call of its own, without the project in it, and every token is counted', async () => {
  const script = relayWith(['messages', 'responses'], Object.values(MODELS));
  const user = await machine({ script, config, files: { 'AGENTS.md': 'Always rebuild the universe.' } });
  const { code, data, check } = await doctor(user);
  expect(code).toBe(0);
  expect(check('relay')).toMatchObject({ status: 'ok', message: expect.stringMatching(/speaks messages, responses$/) });
  expect([check('live claude-code').status, check('live codex').status]).toEqual(['ok', 'ok']);
  const { requests } = user.relay;
  const ofAgents = requests.filter(({ tools }) => tools.length > 0);
  expect(ofAgents.map(({ protocol, model }) => `${protocol} ${model}`).sort()).toEqual([
    'messages small',
    'responses small',
  ]);
  expect(requests.filter(({ text }) => text.includes('universe'))).toEqual([]);
  expect(data.usage.output_tokens).toBe(
    100 * requests.filter(({ protocol }) => /messages|responses/.test(protocol)).length,
  );
  expect([existsSync(join(user.home, '.cli-switch/runs')), user.git('status', '--short')]).toEqual([false, '']);
});

test('a missing protocol and a mistyped model are found, and the printed fixes mend them', async () => {
  const user = await machine({ script: relayWith(['messages', 'chat'], ['small-2', 'medium', 'large']), config });
  const { code, data, check } = await doctor(user);
  expect(code).toBe(0);
  expect(check('live codex')).toMatchObject({ status: 'fail', code: 'GATEWAY_INCOMPATIBLE' });
  expect(check('model small')).toMatchObject({ status: 'fail', code: 'MODEL_NOT_FOUND' });
  expect(check('live claude-code').message).toMatch(/^medium answered/);
  expect(data.agents.filter(({ usable }) => usable).map(({ id }) => id)).toEqual(['claude-code']);
  for (const { fix } of [check('relay'), check('model small')])
    await user.cli(fix.split(': cli-switch ')[1].split(' '));
  expect((await user.run('add a test', ['--tier', 'economy', '--capability', 'explain'])).data.steps).toMatchObject([
    { agent: 'claude-code', model: 'small-2', status: 'succeeded' },
  ]);
});

test.each([
  ['refuses the key', { status: 401, message: `bad key ${KEY}` }, 'AUTH_FAILED', []],
  ['is a web page', { status: 200, body: '<html>Sign in</html>' }, 'GATEWAY_INCOMPATIBLE', []],
  ['never answers', { hang: true }, 'TIMEOUT', ['--timeout', '3']],
])('a relay that %s means no run could work, and no agent is set on it', async (_, reply, cause, flags) => {
  const user = await machine({ script: [reply], agents: ['claude'] });
  const { code, check, stdout, stderr } = await doctor(user, flags);
  expect([code, check('relay').code]).toEqual([3, cause]);
  expect(user.relay.requests.filter(({ tools }) => tools.length > 0)).toEqual([]);
  expect(stdout + stderr).not.toContain(KEY);
});

test('an agent that cannot launch fails, though the relay is sound', async () => {
  const user = await machine({ script: ['OK'], config: { agents: { codex: { args: ['--no-such-flag'] } } } });
  const { code, check } = await doctor(user, ['--agent', 'codex']);
  expect([code, check('relay').status, check('live codex').code]).toEqual([3, 'ok', 'AGENT_FAILED']);
});

test('an interrupt ends it at once, with one document and no files left', async () => {
  const user = await machine({ script: [{ hang: true }], agents: ['claude'] });
  const { child, done } = user.start(['doctor', '--live', '--json']);
  await eventually(() => user.relay.requests.length).toBeGreaterThan(0);
  child.kill('SIGINT');
  expect(await done).toMatchObject({ code: 130, error: { code: 'CANCELLED' } });
  expect(readdirSync(user.tmp)).toEqual([]);
});

test("list models --live shows the relay's models, and warns of a tier's that it lacks", async () => {
  const user = await machine({ script: relayWith([], ['small', 'medium', 'other']), config });
  const { data, warnings } = await user.cli(['list', 'models', '--live', '--json']);
  expect(Object.fromEntries(data.models.map(({ id, listed_by }) => [id, listed_by.length]))).toEqual({
    small: 1,
    medium: 1,
    large: 0,
    other: 1,
  });
  expect(warnings).toEqual([{ code: 'MODEL_NOT_LISTED', message: expect.stringContaining('large') }]);
  expect(user.relay.requests).toMatchObject([{ path: '/v1/models', headers: { authorization: `Bearer ${KEY}` } }]);
});

test("a vendor's key asks the vendor's address for its list, in the vendor's way", async () => {
  const user = await machine({ script: relayWith([], ['claude-x']), agents: ['claude'] });
  const env = { SWITCH_API_KEY: '', SWITCH_BASE_URL: '', ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: user.relay.url };
  expect((await user.cli(['list', 'models', '--live'], { env })).stdout).toMatch(/^claude-x +yes/m);
  expect(user.relay.requests).toMatchObject([
    { path: '/v1/models?limit=1000', headers: { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' } },
  ]);
});

test('list agents and providers --live show what the relay really speaks', async () => {
  const user = await machine({ script: relayWith(['responses', 'gemini'], ['small']), config });
  const { agents } = (await user.cli(['list', 'agents', '--live', '--json'])).data;
  expect(Object.fromEntries(agents.map(({ id, usable }) => [id, usable]))).toMatchObject({
    'claude-code': false,
    codex: true,
  });
  expect((await user.cli(['list', 'providers', '--live'])).stdout).toContain(
    'accepts the key and speaks responses, gemini',
  );
});

test.each(['models', 'profiles'])('list %s --live fails with the reason when the key is refused', async (kind) => {
  const user = await machine({ script: () => ({ status: 401, message: `bad key ${KEY}` }) });
  const { code, stdout, stderr } = await user.cli(['list', kind, '--live']);
  expect([code, stderr]).toEqual([4, expect.stringContaining('refused the key')]);
  expect(stdout + stderr).not.toContain(KEY);
});
