import { cpSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, expectValid, KEY, machine, writeFiles } from '../support/cli.js';
import { ROOT } from '../support/paths.js';
import { job, readYaml } from './job.js';
import { commandsIn } from './runner.js';

const TESTED = readYaml('test/agent-clis/package.json').dependencies;
const EDIT = [{ shell: 'echo fixed >> parse.js' }, 'Fixed it.'];
const PREVIEW = { task: 'explain parse.js', args: '--dry-run' };

const bare = (options) => machine({ agents: [], ...options });
const resultOf = ({ outputs }) => expectValid('result', JSON.parse(readFileSync(outputs['result-file'], 'utf8')));
const packagesOf = (ci) => ci.calls('npm').flatMap((call) => call.match(/\S+@\d\S+/g) ?? []);

test.each([
  ['', '@anthropic-ai/claude-code'],
  ['Codex', '@openai/codex'],
])('it installs the tested agent (%j), runs it in the sandbox and sets the outputs', async (agent, name) => {
  const user = await bare({ script: EDIT });
  const ci = job(user, { env: { OPENAI_API_KEY: 'sk-made-up-vendor-key-0123' } });
  const task = '--help fix parse.js "$(touch injected)" `touch injected`\n--sandbox off';
  const step = await ci.action({
    task,
    agent,
    args: `--capability fix_error \\\n --verify 'grep -q "fixed" parse.js'`,
  });

  expect(step).toMatchObject({ code: 0, outputs: { status: 'succeeded', answer: 'Fixed it.', 'error-code': '' } });
  expect(resultOf(step).data).toMatchObject({
    protections: { key: 'proxied', sandbox: 'bubblewrap' },
    tests: { command: 'grep -q "fixed" parse.js', passed: true },
    changes: { files: [{ path: 'parse.js' }], patch_file: step.outputs['patch-file'] },
  });
  expect(user.relay.requests[0].text).toContain(JSON.stringify(task).slice(1, -1));
  expect(user.read('injected')).toBeNull();
  expect(packagesOf(ci)).toEqual([`${name}@${TESTED[name]}`]);
  expect(user.read('../npm-saw').split('\n')[0]).toBe(ROOT.slice(0, -1));
  expect(user.read('../npm-saw') + step.log).not.toMatch(new RegExp(`${KEY}|made-up-vendor-key`));
  expect(ci.calls('sudo')).toEqual([]);
});

test("a pull request is judged by its base's config, also in a clone of one commit", async () => {
  const user = await bare({ files: { '.cli-switch.yaml': 'gateway: { default_tier: premium }' } });
  const event = { pull_request: { base: { sha: user.git('rev-parse', 'HEAD') } } };
  user.commit({ '.cli-switch.yaml': 'gateway: { default_tier: economy }' });
  const cwd = `${user.dir}/clone`;
  user.git('clone', '--depth=1', `file://${user.project}`, cwd);

  expect((await job(user, { event }).action(PREVIEW, { cwd })).log).toMatch(/^model .*\(premium/m);
  expect((await job(user).action(PREVIEW, { cwd })).log).toMatch(/^model .*\(economy/m);
});

test("a base that cannot be fetched stops the run, rather than use the pull request's config", async () => {
  const user = await bare({ script: EDIT });
  const event = { pull_request: { base: { sha: 'a'.repeat(40) } } };
  const step = await job(user, { event }).action({ task: 'fix parse.js' });

  expect([step.code, step.outputs.status, user.relay.requests]).toEqual([2, 'failed', []]);
  expect(resultOf(step).error.hint).toContain('git fetch');
});

test.each([
  [{ task: '' }, 'USAGE'],
  [{ 'api-key': '' }, 'NO_CREDENTIALS'],
  [{ args: '--verify "npm test' }, 'USAGE'],
  [{ agent: 'nobody\n::warning::forged' }, 'USAGE'],
  [{ agent: 'codex@latest' }, 'USAGE'],
  [{ sandbox: 'maybe' }, 'USAGE'],
  [{ 'install-only': 'true' }, 'USAGE'],
])('%j fails the step with %s, and sets the outputs', async (inputs, code) => {
  const step = await job(await bare({ script: EDIT })).action({ task: 'fix parse.js', ...inputs });

  expect(step.code).toBeGreaterThan(1);
  expect(step.outputs).toMatchObject({ status: 'failed', 'error-code': code });
  expect(resultOf(step).error.code).toBe(code);
  expect(commandsIn(step.log).filter(({ name }) => !name.endsWith('group'))).toMatchObject([{ name: 'error' }]);
});

test('a fresh copy of the action builds itself, and a failed install sets the outputs', async () => {
  const user = await bare();
  const path = `${user.dir}/action-copy`;
  for (const part of ['action', 'package.json']) cpSync(ROOT + part, `${path}/${part}`, { recursive: true });
  const ci = job(user);
  ci.standIn('npm', 'exit 1');
  const step = await ci.action(PREVIEW, { path });

  expect(step).toMatchObject({ code: 1, outputs: { status: 'failed', 'error-code': 'SETUP_FAILED' } });
  expect(resultOf(step).error.message).toMatch(/^npm ci .* failed \(exit 1\)/);
});

test('install-only puts the commands on PATH for later steps', async () => {
  const ci = job(await bare());
  const step = await ci.action({ 'install-only': 'True', 'install-agents': 'claude@2.0.1, codex' });

  expect([step.code, step.outputs.status]).toEqual([0, '']);
  expect(packagesOf(ci)).toEqual(['@anthropic-ai/claude-code@2.0.1', `@openai/codex@${TESTED['@openai/codex']}`]);
  expect((await ci.shell('cli-switch --version; codex --version').done).code).toBe(0);
});

test.each([
  ['github-hosted', ['sudo -n sysctl -w kernel.apparmor_restrict_unprivileged_userns=0'], ''],
  ['self-hosted', [], 'SANDBOX_UNAVAILABLE'],
])('where user namespaces are withheld, a %s runner gets %j', async (kind, calls, code) => {
  const user = await bare({ script: ['It parses.'] });
  const ci = job(user, { env: { RUNNER_ENVIRONMENT: kind } });
  writeFiles(user.bin, { bwrap: `#!/bin/sh\n/usr/bin/grep -q sysctl ${user.dir}/calls && exec /usr/bin/bwrap "$@"\n` });
  const { outputs } = await ci.action({ task: 'explain parse.js' });

  expect([ci.calls('sudo'), outputs['error-code']]).toEqual([calls, code]);
});

test('a hosted runner without bubblewrap gets it', async () => {
  const user = await bare();
  const ci = job(user);
  ci.standIn('npm');
  ci.standIn('sudo', `[ "$3" != install ] || /bin/ln -s /usr/bin/bwrap ${user.bin}`);
  writeFiles(user.bin, { node: `#!/bin/sh\nexec ${process.execPath} "$@"\n` });
  const env = { PATH: user.bin, INPUT_INSTALL_ONLY: 'true' };

  expect((await ci.shell(`node ${ROOT}action/main.js`, env).done).code).toBe(0);
  expect(ci.calls('sudo')).toEqual(['sudo -n apt-get update -qq', 'sudo -n apt-get install -y -qq bubblewrap']);
});

test('a cancelled job keeps the patch so far', async () => {
  const user = await bare({ script: [EDIT[0], { hang: true }] });
  const { child, done } = job(user).start({ task: 'fix parse.js' });
  await eventually(() => user.relay.requests.length).toBe(2);
  child.kill('SIGINT');
  const { code, outputs } = await done;

  expect([code, outputs['error-code']]).toEqual([130, 'CANCELLED']);
  expect(readFileSync(outputs['patch-file'], 'utf8')).toContain('+fixed');
});
