import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { KEY, machine } from '../support/cli.js';
import { byProtocol } from '../support/relay.js';
import { APPEND, EDIT, pathsOf, stepsOf, TASK } from '../support/scripts.js';
import { PNG } from './real-agents.js';

test('on a local server that speaks only chat and wants no key, OpenCode takes over from the agents that cannot', async () => {
  const user = await machine({ script: byProtocol({ chat: EDIT }), agents: ['claude', 'codex', 'opencode'] });
  const { error, data } = await user.run(TASK, ['--model', 'qwen3-coder:30b'], { env: { SWITCH_API_KEY: 'none' } });

  expect(error).toBeNull();
  expect(stepsOf(data)).toEqual(['write:claude-code:failed', 'write:codex:failed', 'write:opencode:succeeded']);
  expect(pathsOf(data)).toEqual(['parse.js']);
  expect(user.relay.requests.at(-1).model).toBe('qwen3-coder:30b');
});

test('told that the relay speaks only chat, routing goes straight to OpenCode', async () => {
  const user = await machine({
    script: [],
    agents: ['claude', 'gemini', 'opencode', 'qwen'],
    config: { gateway: { protocols: ['chat'] } },
  });
  expect((await user.plan(TASK)).data).toMatchObject({
    ready: true,
    route: { agent: 'opencode', fallbacks: ['qwen'] },
  });
});

test.each([
  ['messages', 'ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL', 'claude-sonnet-5-6', '"effort":"low"'],
  ['responses', 'OPENAI_API_KEY', 'OPENAI_BASE_URL', 'gpt-6.2-sol', '"effort":"low"'],
  ['gemini', 'GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL', 'gemini-3.8-flash', '"thinkingLevel":"low"'],
])("OpenCode speaks %s with a vendor's own key", async (protocol, keyName, urlName, model, effort) => {
  const user = await machine({ script: EDIT, agents: ['opencode'] });
  writeFileSync(`${user.dir}/shot.png`, Buffer.from(PNG, 'base64'));
  const { error, data } = await user.run(TASK, ['--tier', 'standard', '--effort', 'low', '--image', '../shot.png'], {
    env: { SWITCH_API_KEY: '', SWITCH_BASE_URL: '', [keyName]: KEY, [urlName]: user.relay.url },
  });

  expect(error).toBeNull();
  expect(pathsOf(data)).toEqual(['parse.js']);
  expect(data.usage).toMatchObject({ input_tokens: 2000, output_tokens: 200 });
  expect(user.relay.requests[0]).toMatchObject({ protocol, model });
  for (const part of [effort, PNG]) expect(user.relay.requests[0].text).toContain(part);
});

test("without the proxy, a relay that answers with a web page ends OpenCode's loop", async () => {
  const page = { status: 200, body: '<html>Sign in</html>', headers: { 'content-type': 'text/html' } };
  const user = await machine({ script: [page], agents: ['opencode'], config: { gateway: { mode: 'direct' } } });
  expect((await user.run(TASK)).error.code).toBe('GATEWAY_INCOMPATIBLE');
});

test('Gemini CLI halting a model that repeats itself is a failure, and the edit is kept', async () => {
  const user = await machine({ script: [APPEND], agents: ['gemini'] });
  const { error, data } = await user.run(TASK);
  expect(error).toMatchObject({ code: 'AGENT_FAILED', message: expect.stringContaining('Loop detected') });
  expect(pathsOf(data)).toEqual(['parse.js']);
});
