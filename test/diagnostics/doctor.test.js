import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BOTH_AGENTS, machine, writeFiles } from '../support/cli.js';
import { dataOf, SILENT, setConfig } from './user.js';

async function doctor(user, flags = [], options = {}) {
  const result = await user.cli(['doctor', '--json', ...flags], options);
  return { ...result, check: (name) => result.data.checks.find((check) => check.name === name) };
}

test('a working machine is ready, with the version of each agent, and nothing is sent or left behind', async () => {
  const user = await machine({ script: SILENT });
  const { code, data, check } = await doctor(user);
  expect(code).toBe(0);
  for (const id of BOTH_AGENTS) {
    expect(data.agents).toContainEqual(
      expect.objectContaining({ id, usable: true, version: expect.stringMatching(/^\d+\./) }),
    );
    expect(check(`agent ${id}`).status).toBe('ok');
  }
  expect(['node', 'git', 'config', 'project'].map((name) => check(name).status)).toEqual(['ok', 'ok', 'ok', 'ok']);
  expect([user.relay.requests, readdirSync(user.home), readdirSync(user.tmp)]).toEqual([[], [], []]);
});

test('without a key it exits 3, and prints the fix beside the problem', async () => {
  const { code, stdout } = await (await machine({ agents: ['claude'] })).cli(['doctor']);
  expect(code).toBe(3);
  expect(stdout).toMatch(/fail +route claude-code +Claude Code has no credentials\n +fix: set SWITCH_API_KEY/);
  expect(stdout).toContain('No run could work.');
});

test('with neither an agent nor a key, it names both', async () => {
  const user = await machine({ agents: [] });
  const { agents } = await dataOf(user, ['list']);
  setConfig(user, { agents: Object.fromEntries(agents.map(({ id }) => [id, { path: join(user.bin, id) }])) });
  const { code, error, data } = await doctor(user);
  expect([code, error.code]).toEqual([3, 'AGENT_NOT_FOUND']);
  expect(data.checks.map((check) => check.code)).toContain('NO_CREDENTIALS');
});

test.each([
  ['broken YAML', 'gateway:\n  api_key: sk-typed-into-a-broken-file\n   models: [', /config\.yaml/],
  ['a mistyped key', { gateway: { api_key: 'sk-typed-into-a-broken-file', modles: {} } }, /did you mean models/],
  ['an unknown agent in a rule', { routing: { rules: [{ match: 'sql', agent: 'codx' }] } }, /did you mean codex/],
])('%s in the config is reported with the rest of the machine, and --live sends nothing', async (_, config, cause) => {
  const user = await machine({ script: SILENT, agents: ['claude'], config });
  const { code, error, check, stdout, stderr } = await doctor(user, ['--live']);
  expect([code, error.code, check('config').code]).toEqual([3, 'NOT_READY', 'CONFIG_INVALID']);
  expect(`${error.message} ${error.hint}`).toMatch(cause);
  expect([check('git').status, check('agent claude-code').status, check('live').status]).toEqual(['ok', 'ok', 'skip']);
  expect(stdout + stderr).not.toContain('sk-typed');
  expect(user.relay.requests).toEqual([]);
});

test('an untested version warns, which --strict turns into exit 3', async () => {
  const user = await machine({ script: SILENT, agents: [] });
  writeFiles(user.bin, { codex: '#!/bin/sh\necho codex-cli 99.0.0' });
  const { code, check } = await doctor(user, ['--agent', 'codex']);
  expect(code).toBe(0);
  expect(check('agent codex')).toMatchObject({ status: 'warn', fix: expect.stringContaining('@openai/codex@') });
  expect((await doctor(user, ['--agent', 'codex', '--strict'])).code).toBe(3);
});

test.each([
  ['crashes', '#!/bin/sh\necho "libfoo is missing" >&2; exit 7', [], /exit 7.*libfoo is missing/],
  ['hangs', '#!/bin/sh\nsleep 600', ['--timeout', '0.3'], /no answer in 0.3 s/],
])('an agent that %s at start is not counted as usable', async (_, program, flags, cause) => {
  const user = await machine({ script: SILENT, agents: [] });
  writeFiles(user.bin, { codex: program });
  const { code, error } = await doctor(user, ['--agent', 'codex', ...flags]);
  expect([code, error.message]).toEqual([3, expect.stringMatching(cause)]);
});

test('a fallback from npm is started only when asked, or when the first choice does not start', async () => {
  const user = await machine({ script: SILENT, agents: ['claude'] });
  writeFiles(`${user.dir}/node_modules/qwen`, { 'package.json': '{"version":"0.15.10"}', cli: '#!/bin/sh\nexit 7' });
  symlinkSync(`${user.dir}/node_modules/qwen/cli`, join(user.bin, 'qwen'));
  const said = async (...flags) => (await doctor(user, flags)).check('agent qwen').message;
  expect(await said()).toMatch(/^0\.15\.10 at .*not started/);
  for (const flag of ['--strict', '--agent=qwen']) expect(await said(flag)).toContain('exit 7');
  setConfig(user, { agents: { 'claude-code': { path: '/bin/false' } } });
  expect(await said()).toContain('exit 7');
});

test('a required sandbox that cannot start fails, and so does missing git', async () => {
  const user = await machine({ script: SILENT, agents: ['claude'], config: { sandbox: { mode: 'required' } } });
  writeFiles(user.bin, { bwrap: '#!/bin/sh\necho "no namespaces here" >&2; exit 1' });
  symlinkSync(process.execPath, join(user.bin, 'node'));
  const { code, error, check } = await doctor(user, [], { env: { PATH: user.bin } });
  expect([code, error.code]).toEqual([3, 'SANDBOX_UNAVAILABLE']);
  expect(error.message).toContain('no namespaces here');
  expect(check('git')).toMatchObject({ status: 'fail', fix: expect.stringContaining('install git') });
});

test('a temporary folder that cannot be used is named', async () => {
  const user = await machine();
  const { code, error } = await doctor(user, [], { env: { TMPDIR: join(user.project, 'parse.js/tmp') } });
  expect([code, error.hint]).toEqual([3, expect.stringContaining('set TMPDIR')]);
});

test("an agent of the user's own is usable without a --version, and a broken agent file is a config fault", async () => {
  const user = await machine({ script: SILENT, agents: [] });
  const file =
    'command: mine\nprotocols: [chat]\nargs: { edit: [], read_only: [] }\nenv: { URL: "{{base_url}}", KEY: "{{key}}" }\n';
  writeFiles(user.bin, { mine: '#!/bin/sh\necho "unknown flag" >&2; exit 2' });
  writeFiles(user.home, { '.cli-switch/agents/mine.yaml': file });
  expect((await doctor(user, ['--agent', 'mine'])).data.agents).toMatchObject([{ version: null, usable: true }]);
  writeFiles(user.home, { '.cli-switch/agents/mine.yaml': `${file}protocls: []\n` });
  expect((await doctor(user)).check('config')).toMatchObject({
    status: 'fail',
    message: expect.stringContaining('mine.yaml'),
  });
});
