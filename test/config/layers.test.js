import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { settingsFor } from '../../src/config/settings.ts';
import { treeOf } from '../../src/config/tree.ts';
import { keyTable } from './key-table.js';
import { GLOBAL, newUser, PROJECT } from './user.js';

const shipped = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

test('each layer wins key by key, and is named as the source', async () => {
  const user = newUser({
    [GLOBAL]: 'gateway: { models: { standard: global, premium: global } }\nloop: { max_iterations: 1 }',
    [PROJECT]: 'gateway: { models: { premium: project } }\nloop: { max_iterations: 2 }',
    'deep/ci.yaml': 'loop: { max_iterations: 5 }',
  });
  const env = { SWITCH_MODEL_ECONOMY: 'env', SWITCH_MODEL_STANDARD: 'env' };
  const { data } = await user.show(env, '--cwd', 'deep', '--config', 'deep/ci.yaml');
  expect(data.config.gateway.models).toEqual({ economy: 'env', standard: 'global', premium: 'project' });
  expect(data.sources).toMatchObject({
    'gateway.models.economy': 'SWITCH_MODEL_ECONOMY',
    'gateway.models.standard': user.path(GLOBAL),
    'gateway.models.premium': user.path(PROJECT),
    'loop.max_iterations': user.path('deep/ci.yaml'),
    'policy.max_files': 'default',
  });
  expect(data.files.map(({ layer }) => layer)).toEqual(['global', 'project', 'flag']);
});

test('in any three files, the highest value wins and protected paths add up', async () => {
  const user = newUser();
  const some = (model) => fc.record(model, { requiredKeys: [] });
  const word = fc.constantFrom('a', 'b', 'c.d', '4.10');
  const file = fc.record({
    gateway: fc.record({ models: some({ economy: word, premium: word }) }),
    policy: some({ protected_paths: fc.array(word), max_files: fc.integer({ min: 1, max: 500 }) }),
    routing: some({ fallback: fc.array(word) }),
  });
  const property = fc.asyncProperty(fc.tuple(file, file, file), async (files) => {
    for (const [index, path] of [GLOBAL, PROJECT, 'ci.yaml'].entries()) user.write(path, JSON.stringify(files[index]));
    const { config } = await settingsFor({ config: 'ci.yaml', trust_project: true }, { cwd: user.root, env: user.env });
    const highest = (pick) => files.map(pick).findLast((value) => value !== undefined);
    expect(config.gateway.models).toEqual(Object.assign({}, ...files.map(({ gateway }) => gateway.models)));
    expect(config.policy.max_files).toBe(highest(({ policy }) => policy.max_files) ?? 200);
    expect(config.routing.fallback).toEqual(highest(({ routing }) => routing.fallback));
    expect(new Set(config.policy.protected_paths)).toEqual(
      new Set(files.flatMap(({ policy }) => policy.protected_paths ?? [])),
    );
  });
  await fc.assert(property, { seed: 7, numRuns: 100 });
});

test('variables and paths are filled in', async () => {
  const user = newUser({
    [GLOBAL]: `agents: { Claude: { path: bin/claude, args: ["\${FLAG:--v}", "$\${KEPT}"] } }
sandbox: { read_paths: [~/sdk, "\${SDK}/lib"] }`,
  });
  const { config } = (await user.show({ SDK: '/opt/sdk' })).data;
  expect(config.agents).toEqual({ 'claude-code': { path: join(user.home, 'bin/claude'), args: ['-v', '${KEPT}'] } });
  expect(config.sandbox.read_paths).toEqual([join(user.env.HOME, 'sdk'), '/opt/sdk/lib']);
  expect((await user.show()).error.message).toContain('sandbox.read_paths needs the variable SDK');
});

test('the secrets include those that were overridden', async () => {
  const user = newUser({
    [GLOBAL]: 'gateway: { api_key: lower-key, headers: { Authorization: Bearer header-key, X-Title: plain } }',
    'ci.yaml': 'gateway: { api_key: "upper-key\\n" }',
  });
  const env = { ...user.env, OPENROUTER_API_KEY: 'unused-key' };
  const { secrets, config } = await settingsFor({ config: 'ci.yaml' }, { cwd: user.root, env });
  expect(config.gateway.api_key).toBe('upper-key');
  expect(secrets.sort()).toEqual(['Bearer header-key', 'header-key', 'lower-key', 'unused-key', 'upper-key']);
});

test('the example works as copied, and reading writes nothing', async () => {
  const user = newUser({ [PROJECT]: shipped('.cli-switch.yaml.example') });
  expect(await user.json(['config', 'validate'])).toMatchObject({ ok: true, warnings: [], data: { valid: true } });
  expect(readdirSync(dirname(user.home))).toEqual([]);
});

test('the manual lists the keys of the schema', () => {
  expect(shipped('docs/configuration.md')).toContain(keyTable());
});

test('as many settings as fit in a config file are merged', () => {
  const entries = Array.from({ length: 50_000 }, (_, value) => ({ path: ['prices', `m${value}`, 'input'], value }));
  const { prices } = treeOf(entries, { prices: { m7: { input: 0, output: 1 } } });
  expect([Object.keys(prices).length, prices.m7]).toEqual([50_000, { input: 7, output: 1 }]);
});
