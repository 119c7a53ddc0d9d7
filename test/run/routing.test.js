import { describe, expect, test } from 'vitest';
import { KEY, machine } from '../support/cli.js';
import { fingerprint } from '../support/fingerprint.js';
import { codesOf, EDIT, TASK } from '../support/scripts.js';

const routeOf = async ({ task = TASK, flags, env, ...setting }) =>
  (await (await machine({ script: EDIT, ...setting })).plan(task, flags, { env })).data.route;

test('a dry run calls nobody, writes nothing, and is the route that a run takes', async () => {
  const user = await machine({ script: EDIT });
  const before = fingerprint(user.dir);
  const { code, data } = await user.plan(TASK);
  expect([code, data.status, data.ready, user.relay.requests, fingerprint(user.dir)]).toEqual([
    0,
    'planned',
    true,
    [],
    before,
  ]);
  expect(data.preview).toMatchObject({
    credential: { source: expect.stringContaining('SWITCH_API_KEY') },
    typical_cost_usd: null,
  });

  const run = await user.run(TASK);
  expect(run.data.route).toEqual(data.route);
  expect((await user.plan(TASK)).data.preview.typical_cost_usd).toBe(run.data.usage.cost_usd);
  const { stdout } = await user.cli(['run', TASK, '--dry-run']);
  for (const part of [data.route.model, 'SWITCH_API_KEY', 'bubblewrap', 'million', 'codex'])
    expect(stdout).toContain(part);
  expect(stdout).not.toContain(KEY);
});

test('with no agent and no key, a dry run exits 0 and says what is missing', async () => {
  const absent = { path: '/nowhere' };
  const user = await machine({ agents: [], config: { agents: { 'claude-code': absent } } });
  const { code, data } = await user.plan(TASK, ['--agent', 'claude']);
  expect([code, data.ready, codesOf(data.missing)]).toEqual([0, false, ['AGENT_NOT_FOUND', 'NO_CREDENTIALS']]);
  expect((await user.run(TASK, ['--agent', 'claude'])).code).toBe(3);
});

test('--interactive takes an agent by name in a terminal, and refuses a pipe', async () => {
  const user = await machine({ script: EDIT });
  const args = ['run', TASK, '--interactive', '--dry-run'];
  const shell = `SHELL=/bin/bash script -qec "$(printf '%q ' "$@")" /dev/null`;
  const { stdout } = await user.cli(args, { shell, input: 'Codex\n' });
  expect(stdout).toMatch(/1\. +claude-code[\s\S]*agent codex: set by --agent/);
  expect((await user.cli(args)).stderr).toContain('needs a terminal');
});

describe('the agent', () => {
  test.each([
    ['is one that is installed', { agents: ['codex'] }, 'codex'],
    ["fits the relay's protocols", { config: { gateway: { protocols: ['responses'] } } }, 'codex'],
    ["is the model's vendor's own", { flags: ['--model', 'gpt-6-luna'] }, 'codex'],
    [
      "is the tier model's vendor's own",
      { flags: ['--tier', 'premium'], env: { SWITCH_MODEL_PREMIUM: 'openai/gpt-6.2-sol' } },
      'codex',
    ],
    ['follows routing.default_agent', { config: { routing: { default_agent: 'codex' } } }, 'codex'],
    [
      "follows the capability's override before the default",
      { config: { routing: { default_agent: 'codex', capability_agent_override: { write_code: 'claude' } } } },
      'claude-code',
    ],
  ])('%s', async (_, setting, agent) => expect((await routeOf(setting)).agent).toBe(agent));

  test('forced onto a relay that lacks its protocol is GATEWAY_INCOMPATIBLE', async () => {
    const user = await machine({ script: EDIT, config: { gateway: { protocols: ['chat'] } } });
    expect(await user.run(TASK, ['--agent', 'codex'])).toMatchObject({
      code: 4,
      error: { code: 'GATEWAY_INCOMPATIBLE' },
    });
  });
});

describe('the tier', () => {
  const gateway = { default_tier: 'economy' };
  const override = { capability_tier_override: { write_code: 'standard' } };
  const rules = [{ match: 'validation|schema', tier: 'premium' }];
  test.each([
    ['gateway.default_tier beats the strategy', { gateway, routing: { strategy: 'high_quality' } }, [], 'economy'],
    ["the capability's override beats that", { gateway, routing: override }, [], 'standard'],
    ['a rule beats that', { gateway, routing: { ...override, rules } }, [], 'premium'],
    ['a flag beats all', { routing: { ...override, rules } }, ['--tier', 'economy'], 'economy'],
    [
      "a user's own strategy sets it",
      { strategies: { thrifty: { tier: 'economy' } } },
      ['--strategy', 'thrifty'],
      'economy',
    ],
  ])('%s', async (_, config, flags, tier) => expect((await routeOf({ config, flags })).tier).toBe(tier));

  test('rises with difficulty', async () => {
    const hard =
      'Fix the intermittent race condition and deadlock across the distributed scheduler and the database migration';
    expect([
      (await routeOf({ task: 'fix the typo in the error message' })).tier,
      (await routeOf({ task: hard })).tier,
    ]).toEqual(['economy', 'premium']);
  });
});

test('high_quality is premium, tests, then review by another agent', async () => {
  const user = await machine({ script: EDIT, files: { 'go.mod': '' } });
  const { route, preview } = (await user.plan(TASK, ['--strategy', 'high-quality'])).data;
  expect(route).toMatchObject({ tier: 'premium', workflow: ['write_test_fix', 'write_review'] });
  expect(preview.steps.find((step) => step.startsWith('review:'))).not.toContain(route.agent);
});

test("the registry's model is in the provider's spelling", async () => {
  const env = { SWITCH_API_KEY: '', SWITCH_BASE_URL: '', OPENROUTER_API_KEY: KEY };
  expect((await routeOf({ env, flags: ['--agent', 'claude', '--tier', 'standard'] })).model).toBe(
    'anthropic/claude-sonnet-5.6',
  );
});

test('no workflow makes a read-only capability edit, and an idle flag is pointed out', async () => {
  const user = await machine({ script: EDIT });
  const { data, warnings } = await user.plan('explain parse.js', ['--mode', 'review', '--rollback']);
  expect([data.route.access, data.route.workflow, codesOf(warnings)]).toEqual([
    'read_only',
    ['single'],
    ['OPTION_UNUSED'],
  ]);
});

test('a rule whose pattern backtracks without end is an error, not a hang', async () => {
  const user = await machine({
    files: { '.cli-switch.yaml': 'routing: { rules: [{ match: "(a+)+b", tier: premium }] }' },
  });
  expect((await user.plan(`fix ${'a'.repeat(60)}`)).error.code).toBe('CONFIG_INVALID');
});
