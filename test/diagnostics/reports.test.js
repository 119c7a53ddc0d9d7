import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { machine } from '../support/cli.js';
import { dataOf, SILENT } from './user.js';

const byId = (list) => Object.fromEntries(list.map((each) => [each.id, each]));

test('env sorts each variable into passed, set or dropped, and says where settings come from', async () => {
  const config = { sandbox: { pass_env: ['WANTED', 'ABSENT'] }, execution: { setup_env: ['NPM_TOKEN'] } };
  const user = await machine({ script: SILENT, config });
  const { sources, child } = await dataOf(user, ['env'], {
    env: { LANG: 'C', WANTED: 'x', NPM_TOKEN: 'x', STRAY: 'x' },
  });
  expect(sources).toMatchObject({
    'gateway.api_key': 'SWITCH_API_KEY',
    'sandbox.pass_env': join(user.home, '.cli-switch/config.yaml'),
  });
  expect(child).toMatchObject({
    passed: { LANG: 'C', WANTED: '[redacted]' },
    set: { HOME: '<step>/home' },
    setup_only: ['NPM_TOKEN'],
    unset: ['ABSENT'],
    dropped: ['STRAY', 'SWITCH_API_KEY', 'SWITCH_BASE_URL'],
  });
});

test('auth status tells a used key from an ignored and an empty one, and runs no key command', async () => {
  const config = { gateway: { api_key_command: 'touch ran; echo key' }, agents: { codex: { auth: 'vendor_key' } } };
  const user = await machine({ script: SILENT, config });
  const data = await dataOf(user, ['auth', 'status'], { env: { OPENAI_API_KEY: 'made-up-1', OPENROUTER_API_KEY: '' } });
  expect(byId(data.agents)).toMatchObject({
    'claude-code': { profile: 'relay', source: 'gateway.api_key_command', key_protection: 'proxied' },
    codex: { profile: 'vendor_key', host: 'api.openai.com' },
  });
  expect(Object.fromEntries(data.variables.map(({ name, state }) => [name, state]))).toEqual({
    SWITCH_API_KEY: 'unused',
    OPENAI_API_KEY: 'used',
    OPENROUTER_API_KEY: 'empty',
  });
  expect(existsSync(join(user.home, 'ran'))).toBe(false);
});

test('capabilities and list models agree with the route of a task', async () => {
  const config = {
    gateway: { models: { premium: 'mine' } },
    routing: { capability_tier_override: { write_tests: 'premium' } },
  };
  const user = await machine({ script: SILENT, config });
  const { route } = (await user.plan('write tests for parse.js')).data;
  const { write_tests: row } = byId((await dataOf(user, ['capabilities'])).capabilities);
  expect([row.agent, row.tiers[route.difficulty]]).toEqual([route.agent, 'premium']);
  expect(byId((await dataOf(user, ['list', 'models'])).models)[route.model].used_by).toContainEqual({
    agent: route.agent,
    tier: 'premium',
    source: 'gateway.models.premium',
  });
  expect(user.relay.requests).toEqual([]);
});

test.each([
  ['list', /^codex +responses/m],
  ['list models', /economy for .*claude-code/],
  ['list providers', /^anthropic +- +messages +claude-code/m],
  ['list profiles', /^vendor_key/m],
  ['capabilities', /^review_code +read_only/m],
  ['auth', /codex.* none +Codex has no credentials/],
  ['resolve', /^missing/m],
])('%s works with no key, no agent and no repository', async (command, line) => {
  const { code, stdout } = await (await machine({ agents: [], git: false })).cli(command.split(' '));
  expect([code, stdout]).toEqual([0, expect.stringMatching(line)]);
});

test('init writes a config that needs no trust, with the test command and a schema that exists', async () => {
  const user = await machine({ files: { 'package.json': '{"scripts":{"test":"vitest"}}', 'pnpm-lock.yaml': '' } });
  expect((await user.cli(['init'])).code).toBe(0);
  const text = user.read('.cli-switch.yaml');
  expect(JSON.parse(user.read(/\$schema=(.*)/.exec(text)[1])).properties).toHaveProperty('routing');
  expect((await user.plan('fix the bug')).data.preview.steps).toContain('test: pnpm test');

  user.write({ '.cli-switch.yaml': text.replace(/^( *)# (?= *(- |\w+:( |$)))/gm, '$1') });
  const { config } = await dataOf(user, ['config', 'show']);
  expect(config).toMatchObject({ execution: { workspace: 'worktree' }, gateway: { models: { standard: 'my-model' } } });
});

test('init replaces no file and writes through no link', async () => {
  const user = await machine({ files: { '.cli-switch.yaml': 'mine: [' } });
  expect((await user.cli(['init'])).code).toBe(2);
  expect((await user.cli(['init', '--dry-run'])).stdout).toContain('#   verify_command');
  expect(user.read('.cli-switch.yaml')).toBe('mine: [');

  const linked = await machine();
  symlinkSync(join(linked.home, 'target'), join(linked.project, '.cli-switch.schema.json'));
  await linked.cli(['init']);
  expect(existsSync(join(linked.home, 'target'))).toBe(false);
  expect((await linked.cli(['config', 'validate'])).stdout).toContain('.cli-switch.yaml is valid');
});
