import { createHash } from 'node:crypto';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { settingsFor } from '../../src/config/settings.ts';
import { trustFile } from '../../src/config/trust.ts';
import { GLOBAL, newUser, PROJECT } from './user.js';

const LIMITS = 'execution: { budget_usd: 2, max_tokens: 1000, workspace: worktree }\npolicy: { protected_paths: [a] }';
const SKILL = '.cli-switch/skills/deploy.yaml';
const codeOf = async (user, ...flags) => (await user.show({}, ...flags)).error?.code ?? 'ok';
const settingsOf = (user, args = {}) => settingsFor(args, { cwd: user.root, env: user.env });

test.each([
  ['gateway.base_url', 'https://example.com'],
  ['gateway.api_key_command', 'true'],
  ['gateway.headers.X-Team', 'a'],
  ['gateway.mode', 'direct'],
  ['gateway.models.premium', '"${GITHUB_TOKEN}"'],
  ['routing.rules', '[{ match: a, agent: "${GITHUB_TOKEN}" }]'],
  ['agents.codex.path', './run'],
  ['mcp_servers.db.command', 'db'],
  ['sandbox.mode', 'off'],
  ['sandbox.pass_env', '[GITHUB_TOKEN]'],
  ['execution.setup_env', '[NPM_TOKEN]'],
  ['execution.budget_usd', 3],
  ['execution.max_tokens', 1001],
  ['execution.workspace', 'in_place'],
  ['policy.max_files', 201],
  ['prices.m.input', 0],
  ['history.max_runs', 1],
])('%s: %s needs trust', async (key, value) => {
  const content = key.split('.').reduceRight((inner, name) => `{ ${name}: ${inner} }`, value);
  const { error, exitCode } = await newUser({ [GLOBAL]: LIMITS, [PROJECT]: content }).show();
  expect([exitCode, error.code]).toEqual([2, 'PROJECT_UNTRUSTED']);
  expect(error.message).toContain(key);
});

test('an untrusted project may choose and tighten', async () => {
  const { data } = await newUser({
    [GLOBAL]: LIMITS,
    [PROJECT]: `agents: { codex: { models: { premium: m } } }
loop: { verify_command: "test $\${CI}" }
execution: { budget_usd: 1 }
policy: { protected_paths: [b], max_files: 5 }
sandbox: { mode: required }`,
  }).show();
  expect(data.config.policy).toEqual({ protected_paths: ['a', 'b'], max_files: 5 });
  expect(data.config.sandbox.mode).toBe('required');
});

test('trust holds for these values, in this project, until it is revoked', async () => {
  const content = 'gateway: { base_url: "https://a.example.com" }\n';
  const user = newUser({ [PROJECT]: content, [`../other/${PROJECT}`]: content });
  expect(await codeOf(user, '--trust-project')).toBe('ok');
  expect((await user.text(['trust', '--dry-run'])).stdout).toContain('gateway.base_url = "https://a.example.com"');
  expect(await codeOf(user)).toBe('PROJECT_UNTRUSTED');
  await user.json(['trust']);
  user.write(PROJECT, `${content}loop: { max_iterations: 1 }`);
  expect(await codeOf(user)).toBe('ok');
  expect(await codeOf(user, '--cwd', '../other')).toBe('PROJECT_UNTRUSTED');
  user.write(PROJECT, content.replace('//a', '//b'));
  expect(await codeOf(user)).toBe('PROJECT_UNTRUSTED');
  user.write(PROJECT, content);
  await user.json(['trust', '--revoke']);
  expect(await codeOf(user)).toBe('PROJECT_UNTRUSTED');
});

test("removing a trusted URL's key does not send the user's key there", async () => {
  const user = newUser({ [PROJECT]: 'gateway: { base_url: "https://a.example.com", api_key: team-key }' });
  await user.json(['trust']);
  expect(readFileSync(trustFile(user.home, user.root), 'utf8')).not.toContain('team-key');
  user.write(PROJECT, 'gateway: { base_url: "https://a.example.com" }');
  expect(await codeOf(user)).toBe('PROJECT_UNTRUSTED');
});

test('config set --project trusts only what it writes', async () => {
  const user = newUser({ [PROJECT]: 'sandbox: { mode: off }' });
  await user.json(['config', 'set', '--project', 'agents.claude.path', 'bin/claude']);
  expect((await user.show()).error.message).toBe(`${PROJECT}: sandbox.mode needs your trust`);
  await user.json(['config', 'reset', '--project', 'sandbox']);
  expect(await codeOf(user)).toBe('ok');
});

test("trust covers the project's skills, by their text", async () => {
  const user = newUser({ [SKILL]: 'name: deploy\r\n' });
  const { requireTrust, projectFiles } = await settingsOf(user);
  const check = () => requireTrust(SKILL, projectFiles.read(SKILL, 'config'));
  expect(check).toThrow(SKILL);
  await user.json(['trust']);
  expect(check).not.toThrow();
  user.write(SKILL, 'name: other');
  expect(check).toThrow(SKILL);
});

test('a format 1 trust file keeps counting, and a damaged one trusts nothing', async () => {
  const user = newUser({
    [PROJECT]: 'sandbox: { pass_env: [DATABASE_URL] }',
    '../home/.cli-switch/trust/.gitignore': '*',
  });
  const fixture = readFileSync(new URL('./fixtures/trust-format-1.json', import.meta.url), 'utf8');
  const file = join(user.home, 'trust', `${createHash('sha256').update(user.root).digest('hex').slice(0, 32)}.json`);
  writeFileSync(file, fixture.replace('/project', user.root));
  expect(await codeOf(user)).toBe('ok');
  writeFileSync(file, fixture.slice(0, 20));
  expect(await codeOf(user)).toBe('PROJECT_UNTRUSTED');
});

test('--project-ref reads and trusts the commit, not the working tree', async () => {
  const user = newUser({ [PROJECT]: 'sandbox: { pass_env: [BASE] }', [SKILL]: 'base', 'app/AGENTS.md': 'base' });
  user.git('add', '.');
  user.git('commit', '-qm', 'base');
  for (const path of [PROJECT, `app/${PROJECT}`, SKILL, '.cli-switch/skills/new.yaml', 'app/AGENTS.md'])
    user.write(path, '[');
  const { data } = await user.show({}, '--project-ref', 'HEAD', '--cwd', 'app');
  expect(data.config.sandbox.pass_env).toEqual(['BASE']);
  expect(data.sources['sandbox.pass_env']).toBe(`HEAD:${PROJECT}`);
  const { projectFiles } = await settingsOf(user, { project_ref: 'HEAD', cwd: 'app' });
  expect(projectFiles.folders).toEqual(['app', '']);
  expect(projectFiles.list('.cli-switch/skills')).toEqual(['deploy.yaml']);
  expect(projectFiles.read('app/AGENTS.md', 'instructions')).toBe('base');
  expect(await codeOf(user, '--project-ref', 'missing')).toBe('USAGE');
});

test('a link is followed only to its own kind of file inside the project', async () => {
  const outside = 'loop: { max_iterations: 9 }';
  const user = newUser({ '../outside/skills/a.yaml': outside, '.env': 'KEY=1', 'docs/rules.md': 'rules' });
  const links = {
    [PROJECT]: '../outside/skills/a.yaml',
    '.cli-switch': '../outside',
    'AGENTS.md': '.env',
    'CLAUDE.md': 'docs/rules.md',
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, user.path(path));
  const { config, projectFiles, warnings } = await settingsOf(user);
  expect(config.loop.max_iterations).toBe(3);
  expect(warnings[0].code).toBe('FILE_SKIPPED');
  expect(projectFiles.list('.cli-switch/skills')).toEqual([]);
  expect(['AGENTS.md', 'CLAUDE.md'].map((path) => projectFiles.read(path, 'instructions'))).toEqual([null, 'rules']);
  expect((await user.json(['config', 'set', '--project', 'loop.max_iterations', '1'])).ok).toBe(false);
  expect((await user.json(['config', 'show', '--project'])).ok).toBe(false);
  expect(user.read('../outside/skills/a.yaml')).toBe(outside);
});
