import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/cli.js';
import { batchUser, edit, question } from './tasks.js';

const routes = ({ data }) => data.results.map((result) => result.data.route);

test('a preview shows every route, isolates edits and writes nothing', async () => {
  const user = await batchUser([edit('t1'), question('t2'), edit('t3', { execution: 'worktree' })], {
    script: ['No.'],
  });
  const preview = await user.preview();

  expect(routes(preview).map(({ workspace }) => workspace)).toEqual(['patch_only', 'in_place', 'worktree']);
  expect([user.out, join(user.home, '.cli-switch')].filter(existsSync)).toEqual([]);
  expect(user.relay.requests).toEqual([]);
});

test("flags come before a task's options and those before the defaults; a workspace keeps the workflow", async () => {
  const defaults = { tier: 'premium', agent: 'claude', execution: 'write_review' };
  const user = await batchUser({ defaults, tasks: [edit('t1'), edit('t2', { tier: 'economy', agent: 'claude' })] });
  const both = { agent: 'codex', workflow: ['write_review'], workspace: 'worktree' };

  expect(routes(await user.preview('--agent', 'codex', '--execution', 'worktree'))).toMatchObject([
    { ...both, tier: 'premium' },
    { ...both, tier: 'economy' },
  ]);
});

test('YAML and JSON Lines, as people save them, are the same batch', async () => {
  const user = await batchUser('- id: 007\n  task: explain parse.js\n  tier: premium\n');
  const { data } = await user.preview();
  expect(data.results[0].id).toBe('007');
  for (const text of [
    '\ufefftasks:\r\n  - ID: 007\r\n    Task: explain parse.js # why not\r\n    tier: Premium\r\n',
    '\ufeff\r\n{"id": "007", "task": "explain parse.js", "tier": "premium"}\r\n\r\n',
  ]) {
    user.rewrite(text);
    expect((await user.preview()).data).toEqual(data);
  }
});

test.each([
  ['', /tasks is missing/],
  ['- {id: a, task: x}\n- {id: A, task: y}\n', /:2: the id A is already used on line 1/],
  ['- {id: a, task: x}\n- id: b\n  teir: premium\n', /:3: unknown key teir/],
  ['- id: a\n  task: fix issue #12\n', /:2: the task ends at #/],
  ['- {id: a}\n', /a has nothing to do/],
  ['- {id: ../a, task: x}\n', /id must match/],
  ['- {id: a, task: x, execution: in_place}\n', /edit over each other/],
  ['{"id": "a", "task": "x"}\n{"id": "b",\n', /:2: this is not a JSON object/],
])('a faulty file starts nothing: %j', async (text, message) => {
  const user = await batchUser(text, { git: false });
  const { code, error } = await user.batch();
  expect([code, error.message]).toEqual([2, expect.stringMatching(message)]);
  expect(existsSync(user.out)).toBe(false);
});

test.each([
  ['--shard', '0/3'],
  ['--shard', '4/3'],
  ['--concurrency', '0'],
])('%s %s is refused', async (...flag) => {
  const user = await batchUser([question('t1')], { git: false });
  expect((await user.batch(...flag)).error).toMatchObject({ code: 'USAGE', message: expect.stringContaining(flag[0]) });
});

test("a result never replaces a file of the user's", async () => {
  const user = await batchUser([question('package')], { files: { 'package.json': '{}' } });
  expect((await user.batch('--out', '.')).error.message).toContain('would overwrite');
  expect(user.read('package.json')).toBe('{}');
});

test('the file has no more say than a project config, until it is trusted', async () => {
  const user = await batchUser([], { config: { execution: { budget_usd: 1 } } });
  writeFiles(user.dir, { 'private.txt': 'mine' });
  symlinkSync(join(user.dir, 'private.txt'), join(user.project, 'link.txt'));
  for (const option of [
    { sandbox: 'off' },
    { trust_project: true },
    { project_ref: 'HEAD' },
    { config: 'parse.js' },
    { patch_file: 'x' },
    { events: 'x' },
    { continue: true },
    { budget: 2 },
    { cwd: '..' },
    { context: '../private.txt' },
    { instructions: 'link.txt' },
    { context: '.git/config' },
  ]) {
    user.rewrite({ defaults: option, tasks: [question('t1')] });
    const { error } = await user.preview();
    expect(error).toMatchObject({
      code: 'PROJECT_UNTRUSTED',
      message: expect.stringContaining(`t1: ${Object.keys(option)}`),
    });
  }
  expect((await user.preview('--trust-file')).code).toBe(0);

  user.rewrite([question('t1', { sandbox: 'required', budget: 0.5, context: 'parse.js', cwd: '.' })]);
  expect((await user.preview()).error).toBeNull();
});
