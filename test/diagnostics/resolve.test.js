import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { machine, processesWith, writeFiles } from '../support/cli.js';
import { dataOf, SILENT } from './user.js';

/** The sandbox's process, as the kernel has it, while the agent waits for the model. */
function observe(project) {
  const listOf = (pid, name) => readFileSync(`/proc/${pid}/${name}`, 'utf8').slice(0, -1).split('\0');
  const pid = processesWith(project).find((each) => listOf(each, 'cmdline')[0].endsWith('bwrap'));
  const env = Object.fromEntries(listOf(pid, 'environ').map((entry) => entry.split(/=(.*)/s, 2)));
  return { words: listOf(pid, 'cmdline'), env, read: (path) => readFileSync(join(env.HOME, path), 'utf8') };
}

test.each([
  ['claude-code', 'add a check to parse.js'],
  ['codex', 'explain parse.js'],
])('what it shows for %s is what a run then launches', async (agent, task) => {
  let seen;
  const user = await machine({
    files: { 'AGENTS.md': 'Use tabs.' },
    script: () => {
      const { words, env, read } = observe(user.project);
      seen ??= { words, env, files: Object.fromEntries(Object.keys(launch.files).map((path) => [path, read(path)])) };
      return 'Done.';
    },
  });
  const flags = ['--agent', agent, '--effort', 'high', '--sandbox', 'required'];
  const { launch, model } = await dataOf(user, ['resolve', task, ...flags]);
  expect(user.relay.requests).toEqual([]);
  expect((await user.run(task, flags)).data.route.model).toBe(model);

  const step = dirname(seen.env.HOME);
  const general = (value) =>
    JSON.parse(
      JSON.stringify(value)
        .replaceAll(step, '<step>')
        .replaceAll(dirname(step), '<run>')
        .replace(/git-\w{6}\//g, 'git/')
        .replace(/127\.0\.0\.1:\d+/g, '127.0.0.1:<port>')
        .replace(/step-[\da-f-]{36}/g, '<token>'),
    );
  const { sandbox, command, args, env, files } = general(launch);
  expect(general(seen.words)).toEqual([sandbox.command, ...sandbox.args, command, ...args]);
  expect(general(seen.files)).toEqual(files);
  expect(general(seen.env)).toMatchObject(env);
  expect(Object.keys(seen.env).filter((name) => !(name in env))).toEqual([
    'PWD',
    expect.stringMatching(/^CLI_SWITCH_/),
  ]);
  expect(JSON.stringify(files)).toContain('Use tabs.');
});

test("with no key it still shows the launch, in the provider's spelling, and what is missing", async () => {
  const data = await dataOf(await machine(), ['resolve', '--agent', 'codex', '--provider', 'OpenRouter']);
  expect(data).toMatchObject({ profile: 'relay', model: expect.stringMatching(/^openai\//), ready: false });
  expect(data.missing).toMatchObject([{ code: 'NO_CREDENTIALS' }]);
  expect(data.launch.files['.codex/config.toml']).toContain(data.model);
});

test('a provider or a profile picks the agent and the credential that fit it', async () => {
  const user = await machine({ script: SILENT });
  writeFiles(user.home, { '.claude/.credentials.json': '{"accessToken":"login-token-0123456789"}' });
  const env = { ANTHROPIC_API_KEY: 'made-up-anthropic-1', OPENAI_API_KEY: 'made-up-openai-1' };
  expect(await dataOf(user, ['resolve', '--provider', 'openai'], { env })).toMatchObject({
    profile: 'vendor_key',
    key_source: 'OPENAI_API_KEY',
    ready: true,
  });
  expect(await dataOf(user, ['resolve', '--profile', 'login'], { env })).toMatchObject({
    agent: 'claude-code',
    key_protection: 'login',
    launch: { links: { '.claude/.credentials.json': join(user.home, '.claude/.credentials.json') } },
  });
});

test.each([
  ['--agent claude --provider openai', /Claude Code speaks messages, and openai speaks responses, chat/],
  ['--profile login --provider openrouter', /openrouter is a relay, and --profile login/],
  ['--agent codex --profile vendor-key --model claude-opus-5-6', /Anthropic's model.*reaches openai/],
  ['--agent codx', /did you mean codex/],
])('resolve %s names the conflict', async (flags, conflict) => {
  const { code, stderr } = await (await machine()).cli(['resolve', ...flags.split(' ')]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(conflict)]);
});
