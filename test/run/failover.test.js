import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BOTH_AGENTS, machine } from '../support/cli.js';
import { byProtocol } from '../support/relay.js';
import { APPEND, APPROVE, codesOf, EDIT, pathsOf, stepsOf, TASK } from '../support/scripts.js';

const LIMITED = { status: 429, headers: { 'retry-after': '0' } };
const CLAUDE_FIRST = { routing: { default_agent: 'claude-code', fallback: ['codex'] } };

test.each([
  ['in_place', ['first', 'parse.js']],
  ['worktree', ['parse.js']],
])('%s: after a 429 the second agent is told what was done, and succeeds', async (workspace, files) => {
  const script = byProtocol({ messages: [{ shell: 'touch first' }, LIMITED], responses: EDIT });
  const user = await machine({ script, config: CLAUDE_FIRST });
  const { data, warnings } = await user.run(TASK, ['--execution', workspace]);
  expect(stepsOf(data)).toEqual(['write:claude-code:failed', 'write:codex:succeeded']);
  expect([data.steps[0].error.code, pathsOf(data), codesOf(warnings)]).toEqual(['RATE_LIMITED', files, ['FAILOVER']]);
  expect(user.relay.requests.at(-1).text).toContain('touch first');
});

test('a missing model gives way to the next in routing.fallback', async () => {
  const user = await machine({
    script: ({ model }) => (model === 'spare' ? 'It parses.' : { status: 404, message: 'model not found' }),
    config: { routing: { fallback: ['spare'] } },
  });
  const { data } = await user.run('explain parse.js', ['--agent', 'claude']);
  expect([data.answer, data.steps.at(-1).model]).toEqual(['It parses.', 'spare']);
});

test('a pinned agent and a pinned model stay', async () => {
  const user = await machine({ script: [LIMITED], config: CLAUDE_FIRST });
  expect(stepsOf((await user.run(TASK, ['--agent', 'claude'])).data)).toEqual(['write:claude-code:failed']);
  const { code, data } = await user.run(TASK, ['--model', 'house']);
  expect([code, data.steps.map(({ model }) => model)]).toEqual([75, ['house', 'house']]);
});

test('when nobody finishes in isolation, the work so far is still the patch', async () => {
  const user = await machine({ script: [APPEND, LIMITED], config: CLAUDE_FIRST });
  const { error, data } = await user.run(TASK, ['--execution', 'patch_only']);
  expect([error.code, data.steps.length, pathsOf(data)]).toEqual(['RATE_LIMITED', 2, ['parse.js']]);
});

test("a reviewer's 429 keeps the writer's work", async () => {
  const user = await machine({
    script: byProtocol({ messages: [...EDIT, APPROVE], responses: [LIMITED] }),
    config: { routing: { default_agent: 'claude-code', fallback: ['claude-code', 'codex'] } },
  });
  const { data } = await user.run(TASK, ['--execution', 'write_review,patch_only']);
  expect(stepsOf(data)).toEqual(['write:claude-code:succeeded', 'review:codex:failed', 'review:claude-code:succeeded']);
  expect(pathsOf(data)).toEqual(['parse.js']);
});

test.each(BOTH_AGENTS)('low_cost moves %s up one tier after failing tests', async (agent) => {
  const user = await machine({ script: [...EDIT, { shell: 'touch fixed' }, 'Fixed.'] });
  const { data } = await user.run(TASK, ['--agent', agent, '--strategy', 'low-cost', '--verify', 'test -e fixed']);
  const writes = data.steps.filter(({ role }) => role === 'write');
  expect([data.status, ...writes.map(({ tier }) => tier)]).toEqual(['succeeded', 'economy', 'standard']);
  expect(new Set(user.relay.requests.map(({ model }) => model)).size).toBe(2);
});

describe('budgets', () => {
  test.each([
    ['claude', ['--budget', '0.008']],
    ['codex', ['--max-tokens', '3000']],
  ])('a looping %s is stopped by %s, and its patch is kept', async (agent, cap) => {
    const user = await machine({ script: [APPEND] });
    const { code, error, data } = await user.run(TASK, [
      '--agent',
      agent,
      '--tier',
      'standard',
      '--execution',
      'worktree',
      ...cap,
    ]);
    expect([code, error.code, user.relay.requests.length]).toEqual([1, 'BUDGET_EXCEEDED', 3]);
    expect(readFileSync(data.changes.patch_file, 'utf8').match(/validated/g)).toHaveLength(3);
  });

  test('the cap holds across steps', async () => {
    const user = await machine({ script: [...EDIT, APPROVE] });
    const { error } = await user.run(TASK, ['--mode', 'review', '--max-tokens', '2000']);
    expect([error.code, user.relay.requests.length]).toEqual(['BUDGET_EXCEEDED', 2]);
  });

  test.each([
    ['a model with no price', {}, ['--model', 'house']],
    ['direct mode', { gateway: { mode: 'direct' } }, []],
  ])('a dollar budget with %s is refused up front', async (_, config, flags) => {
    const user = await machine({ script: EDIT, config });
    expect([(await user.run(TASK, ['--budget', '1', ...flags])).error.code, user.relay.requests]).toEqual([
      'USAGE',
      [],
    ]);
  });
});

describe('a relay with only a standard model', () => {
  const env = { SWITCH_MODEL_STANDARD: 'house' };
  const serving =
    (reply) =>
    ({ model }) =>
      model === 'house' ? reply : { status: 404, message: 'model not found' };

  test('serves a task of another tier, unless the tier is pinned', async () => {
    const user = await machine({ script: serving('It parses.') });
    const { data } = await user.run('explain parse.js', [], { env });
    expect([data.answer, data.route.fallbacks]).toEqual(['It parses.', ['claude-code=house', 'codex=house']]);
    expect((await user.plan('explain parse.js', ['--tier', 'economy'], { env })).data.route.fallbacks).toEqual([
      'codex',
    ]);
  });

  test("reports that model's rate limit, and asks no third agent for it", async () => {
    const user = await machine({ script: serving(LIMITED), agents: ['claude', 'codex', 'qwen'] });
    const { error, data } = await user.run('explain parse.js', [], { env });
    expect([error.code, ...data.steps.map(({ agent }) => agent)]).toEqual([
      'RATE_LIMITED',
      'claude-code',
      'claude-code',
      'codex',
    ]);
  });
});

test('a 429 after low_cost has moved up goes to another agent at that tier', async () => {
  const script = byProtocol({ messages: [...EDIT, LIMITED], responses: [{ shell: 'touch fixed' }, 'Fixed.'] });
  const user = await machine({ script });
  const flags = ['--strategy', 'low-cost', '--verify', 'test -e fixed'];
  expect((await user.plan(TASK, flags)).data.preview.steps.at(-1)).toMatch(/moving up to claude-sonnet/);
  const { data } = await user.run(TASK, flags);
  const writes = data.steps.filter(({ role }) => role === 'write').map(({ agent, tier }) => `${agent}:${tier}`);
  expect([data.status, ...writes]).toEqual([
    'succeeded',
    'claude-code:economy',
    'claude-code:standard',
    'codex:standard',
  ]);
});
