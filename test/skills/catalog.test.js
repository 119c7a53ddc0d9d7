import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { machine, writeFiles } from '../support/cli.js';
import { planSkill, skillFiles, skillText } from './skill-files.js';

const BUILT_IN = ['add-tests', 'fix-ci', 'plan', 'release-notes', 'review-pr', 'security-audit', 'triage-issue'];
const list = (user, ...flags) => user.cli(['skill', 'list', '--json', ...flags]);
const show = (user, name, ...flags) => user.cli(['skill', 'show', name, '--json', ...flags]);

test("the project's skill wins over the user's, and the user's over a built-in one", async () => {
  const user = await machine({ files: skillFiles({ shared: { description: 'project' } }) });
  writeFiles(user.home, skillFiles({ shared: { description: 'user' }, plan: {} }));
  const { data } = await list(user);

  expect(Object.fromEntries(data.skills.map(({ name, source }) => [name, source]))).toEqual({
    ...Object.fromEntries(BUILT_IN.map((name) => [name, 'built_in'])),
    plan: 'user',
    shared: 'project',
  });
  expect((await show(user, 'Shared')).data.description).toBe('project');
  expect((await planSkill(user, ['plan', 'x'])).data.route.capability).toBe('explain');
});

test('each broken file is named with its cause, and hides no other skill', async () => {
  const broken = {
    syntax: ['description: [', /syntax\.yaml:1: /],
    empty: ['', /description is missing/],
    binary: [Buffer.from([0xff, 0, 0xc3, 0]), /not UTF-8/],
    typo: [{ tier: 'premum' }, /did you mean premium/],
    undeclared: [{ prompt_template: '{{focus}}' }, /\{\{focus\}\}, which is not under inputs/],
    unused: [{ inputs: { focus: {} } }, /inputs\.focus is not used/],
    idle: [{ verify: 'true' }, /verify would never run/],
    single: [{ capability: 'write_code', verify: 'true', execution: 'single' }, /verify would never run/],
    reserved: [{ env: { HOME: '/' } }, /env\.HOME is set by cli-switch/],
    huge: ['#'.repeat(2 ** 20 + 1), /over the config limit/],
    workflow: ['prompt_template: |\n  - name: plan\n', /description is missing/],
  };
  const texts = Object.fromEntries(Object.entries(broken).map(([name, [text]]) => [name, text]));
  const user = await machine({ files: skillFiles({ ...texts, sound: {} }) });
  const { code, data, warnings } = await list(user);

  expect(code).toBe(0);
  expect(data.skills.map(({ name }) => name)).toEqual([...BUILT_IN, 'sound'].sort());
  for (const [name, [, cause]] of Object.entries(broken))
    expect(warnings.find(({ message }) => message.includes(`/${name}.yaml`))?.message).toMatch(cause);
  for (const name of ['sound', 'plan']) expect((await planSkill(user, [name, 'x'])).error).toBeNull();
});

test('a long list shows each edit at once, and survives a damaged cache', async () => {
  const user = await machine({
    files: skillFiles(Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`s${at}`, {}]))),
  });
  await list(user);
  user.write(skillFiles({ s1: { description: 'Edited.' } }));
  const { data } = await list(user);
  expect(data.skills.filter(({ description }) => description === 'Edited.')).toMatchObject([{ name: 's1' }]);

  const folder = `${user.home}/.cli-switch/parsed-skills`;
  writeFiles(folder, { [readdirSync(folder).find((name) => name.endsWith('.json'))]: '{"cut' });
  expect((await list(user)).data).toEqual(data);
});

test('a broken replacement is an error, not a silent return to the skill that it replaces', async () => {
  const user = await machine();
  writeFiles(user.home, skillFiles({ 'fix-ci': 'tier: [', mine: 'name: review-pr\ntier: [' }));
  for (const name of ['fix-ci', 'review-pr'])
    expect(await planSkill(user, [name])).toMatchObject({ code: 2, error: { code: 'CONFIG_INVALID' } });
});

test('two files with one name are refused, and a mistyped name gets a suggestion', async () => {
  const user = await machine({ files: skillFiles({ a: { name: 'twin' }, b: { name: 'Twin' } }) });
  expect((await planSkill(user, ['twin', 'x'])).error.message).toMatch(/a\.yaml and .*b\.yaml are both named/);
  expect((await planSkill(user, ['reveiw-pr'])).error).toMatchObject({
    code: 'USAGE',
    hint: 'did you mean review-pr?',
  });
});

test('a file saved on Windows or typed loosely reads like a clean one', async () => {
  const clean = skillText({ tier: 'premium', prompt_template: 'a\n{{v}}', inputs: { v: { default: '4.10' } } });
  const loose =
    'Description: A test skill.\nCapability: Explain\nTier: "Premium"\nprompt-template: |\n  a\n  {{v}}\ninputs:\n  v: { default: 4.10 }\n';
  const windows = `\uFEFF${clean.replaceAll('\n', '\r\n')}`;
  const user = await machine({ files: skillFiles({ clean, loose, windows, wide: Buffer.from(windows, 'utf16le') }) });
  const { name: _name, path: _path, ...expected } = (await show(user, 'clean')).data;

  expect(expected.inputs).toEqual([{ name: 'v', description: null, default: '4.10' }]);
  for (const name of ['loose', 'windows', 'wide']) expect((await show(user, name)).data).toMatchObject(expected);
});

test('what show prints can be saved as a skill, and holds no secret', async () => {
  const user = await machine({ files: skillFiles({ deploy: { env: { NPM_TOKEN: 'made-up-token-1' } } }) });
  const { stdout } = await user.cli(['skill', 'show', 'triage-issue']);
  const { data: original } = await show(user, 'triage-issue');
  writeFiles(user.home, skillFiles({ copy: stdout }));

  expect((await show(user, 'triage-issue')).data).toEqual({ ...original, source: 'user', path: expect.any(String) });
  expect((await show(user, 'deploy')).data.env).toEqual({ NPM_TOKEN: '[redacted]' });
});

test('search finds a skill by its purpose, through a typo and in Chinese, Japanese and Korean', async () => {
  const user = await machine({ files: skillFiles({ migrate: { description: '生成数据库迁移脚本' } }) });
  const best = {
    'failing build': 'fix-ci',
    vulnerabilty: 'security-audit',
    changelog: 'release-notes',
    帮我迁移数据库: 'migrate',
    コードをレビューして: 'review-pr',
    '취약점을 찾아줘': 'security-audit',
    zzzzqqq: undefined,
  };
  for (const [query, name] of Object.entries(best))
    expect((await user.cli(['skill', 'search', query, '--json'])).data.skills[0]?.name, query).toBe(name);
});

test.each([
  ['replaces a built-in skill', 'Review_PR', {}],
  ['sets env', 'mine', { env: { A: 'b' } }],
  ['works in_place instead of worktree', 'mine', { capability: 'write_code', execution: 'in-place' }],
])("a project's skill that %s needs trust, which ends when the file changes", async (act, name, fields) => {
  const user = await machine({
    files: skillFiles({ file: { name, ...fields } }),
    config: { execution: { workspace: 'worktree' } },
  });
  const attempt = (...flags) => planSkill(user, [name, 'x', ...flags]);

  expect((await attempt()).error).toMatchObject({ code: 'PROJECT_UNTRUSTED', message: expect.stringContaining(act) });
  expect((await user.cli(['skill', 'list'])).stdout).toContain('project (needs trust)');
  expect((await attempt('--trust-project')).error).toBeNull();
  await user.cli(['trust']);
  expect((await attempt()).error).toBeNull();
  user.write(skillFiles({ file: { name, ...fields, tier: 'economy' } }));
  expect((await attempt()).error.code).toBe('PROJECT_UNTRUSTED');
});

test("--project-ref takes that commit's skills and schemas, and none from the working tree", async () => {
  const schema = '.cli-switch/skills/answer.json';
  const base = { tier: 'premium', output_schema: 'answer.json', env: { A: 'b' } };
  const user = await machine({ files: { ...skillFiles({ check: base }), [schema]: '{"type":"object"}' } });
  user.write({ ...skillFiles({ check: { tier: 'economy' }, 'review-pr': {} }), [schema]: 'broken' });
  const ref = ['--project-ref', 'main'];

  expect((await planSkill(user, ['check', 'x', ...ref])).data.route.tier).toBe('premium');
  expect((await show(user, 'review-pr', ...ref)).data.source).toBe('built_in');
});
