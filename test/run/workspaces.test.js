import { chmodSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { machine } from '../support/cli.js';
import { fingerprint } from '../support/fingerprint.js';
import { EDIT, hasToolResult, pathsOf, TASK } from '../support/scripts.js';

const DIFF = '--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-old\n+new\n';

describe.each([
  ['in_place', 'applied', 'claude'],
  ['worktree', 'branch', 'codex'],
  ['temp_copy', 'patch', 'claude'],
  ['patch_only', 'patch', 'codex'],
])('%s', (workspace, delivery, agent) => {
  test.each(['auto', 'off'])('a dirty subfolder with dependencies gives just the change, sandbox %s', async (mode) => {
    const work = `cat draft.txt > 'é -copy.txt'; printf '\\0\\377' > ./-blob; git add -A .; git commit -qm mine; echo "$PWD" > ../where`;
    const user = await machine({
      script: [{ shell: work }, 'Done.'],
      files: { 'app/a.js': '', 'lib/index.js': 'module.exports = __dirname', '.gitignore': 'node_modules\n' },
    });
    user.write({ 'app/draft.txt': 'uncommitted\n', 'node_modules/.keep': '' });
    symlinkSync('../lib', `${user.project}/node_modules/lib`);
    const before = fingerprint(user.project);
    const verify =
      'test "$(node -p \'require("lib")\')" = "$(cd ../lib; pwd -P)" && test "$PWD" = "$(cat ../where)" && touch coverage.out';
    const flags = ['--agent', agent, '--execution', workspace, '--sandbox', mode, '--verify', verify];
    const { error, data } = await user.run(TASK, flags, { cwd: `${user.project}/app` });

    expect([error, data.changes.delivery]).toEqual([null, delivery]);
    expect(pathsOf(data)).toEqual(['app/-blob', 'app/é -copy.txt', 'where']);
    if (workspace === 'worktree')
      expect(user.git('show', `${data.changes.branch}:app/é -copy.txt`)).toBe('uncommitted');
    if (workspace !== 'in_place') {
      expect(fingerprint(user.project)).toEqual(before);
      expect(user.git('worktree', 'list').split('\n')).toHaveLength(1);
      expect((await user.cli(['apply', data.run_id, '--json'])).error).toBeNull();
    }
    expect(user.read('app/é -copy.txt')).toBe('uncommitted\n');
    expect([...readFileSync(`${user.project}/app/-blob`)]).toEqual([0, 255]);
  });
});

test('16 isolated runs at once on one repository all succeed', async () => {
  const script = (request) =>
    hasToolResult(request) ? 'Done.' : { shell: `touch ${/create (file-\d+)/.exec(request.text)[1]}` };
  const user = await machine({ script });
  const kinds = ['worktree', 'patch_only', 'worktree', 'temp_copy'];
  const names = Array.from({ length: 16 }, (_, at) => `file-${at}`);
  const results = await Promise.all(
    names.map((name, at) => user.run(`create ${name}`, ['--agent', 'codex', '--execution', kinds[at % 4]])),
  );
  expect(results.map(({ error, data }) => error ?? pathsOf(data))).toEqual(names.map((name) => [name]));
  expect(user.git('branch', '--list', 'cli-switch/*').split('\n')).toHaveLength(8);
  expect(user.git('status', '--porcelain')).toBe('');
});

test('--keep keeps the worktree, and says where', async () => {
  const user = await machine({ script: EDIT });
  const { data } = await user.run(TASK, ['--execution', 'worktree', '--keep']);
  const kept = user.git('worktree', 'list').split('\n')[1].split(' ')[0];
  expect(data.changes.workspace_dir).toBe(kept);
  expect(readFileSync(`${kept}/parse.js`, 'utf8')).toContain('validated');
});

test('temp_copy works on a folder that is no repository', async () => {
  const user = await machine({ script: EDIT, git: false });
  const { data } = await user.run(TASK, ['--execution', 'temp_copy']);
  expect([pathsOf(data), user.read('parse.js').includes('validated')]).toEqual([['parse.js'], false]);
});

test("--rollback saves a failed run's patch, then restores bytes and modes", async () => {
  const user = await machine({
    script: [{ shell: 'echo new > crlf.txt; rm draft.txt; chmod 755 crlf.txt; touch added' }, 'Done.'],
    files: { 'crlf.txt': 'a\r\nb\r\n' },
  });
  user.git('config', 'core.autocrlf', 'true');
  user.write({ 'draft.txt': 'mine' });
  chmodSync(`${user.project}/draft.txt`, 0o600);
  const before = fingerprint(user.project);
  const { error, data } = await user.run(TASK, ['--rollback', '--verify', 'false', '--max-iterations', '0']);
  expect([error.code, data.changes.delivery]).toEqual(['TESTS_FAILED', 'rolled_back']);
  expect(fingerprint(user.project)).toEqual(before);
  expect(readFileSync(data.changes.patch_file, 'utf8')).toContain('+new');
});

test('under patch_only a diff in the answer is the change, after repair if it does not apply', async () => {
  const fence = (diff) => `Here:\n\`\`\`diff\n${diff}\`\`\``;
  const user = await machine({
    script: [fence(DIFF.replace('-old', '-other')), fence(DIFF)],
    files: { 'a.txt': 'old\n' },
  });
  const { data } = await user.run('change a.txt to say new', ['--execution', 'patch-only']);
  expect([data.steps.map(({ role }) => role), user.read('a.txt')]).toEqual([['write', 'repair'], 'old\n']);
  user.git('apply', data.changes.patch_file);
  expect(user.read('a.txt')).toBe('new\n');
});

test('the set-up command runs first with its own variables, and its files stay out of the patch', async () => {
  const user = await machine({
    script: [{ shell: 'echo "$(cat built) [$NPM_TOKEN]" > seen' }, 'Done.'],
    config: { execution: { setup_command: 'test -n "$NPM_TOKEN" && echo ready > built', setup_env: ['NPM_TOKEN'] } },
  });
  const flags = ['--execution', 'patch_only'];
  expect((await user.run(TASK, flags)).error.code).toBe('SETUP_FAILED');
  expect(user.relay.requests).toEqual([]);
  const { data } = await user.run(TASK, flags, { env: { NPM_TOKEN: 'npm_MadeUp012345' } });
  expect(pathsOf(data)).toEqual(['seen']);
  expect(readFileSync(data.changes.patch_file, 'utf8')).toContain('+ready []');
});

describe('patch policy', () => {
  test.each([
    ["cli-switch's own config", 'echo "loop: {}" > .cli-switch.yaml'],
    ['too many files', 'touch a b c'],
    ['a link out of the tree', 'ln -s /etc/passwd link'],
    ['a known secret', 'echo ghs_MadeUp""Token0123 > a'],
  ])('rejects %s, and delivers nothing', async (_, shell) => {
    const user = await machine({ script: [{ shell }, 'Done.'], config: { policy: { max_files: 2 } } });
    const flags = ['--execution', 'worktree', '--patch-file', '../out.patch'];
    const { error, data } = await user.run(TASK, flags, { env: { GITHUB_TOKEN: 'ghs_MadeUpToken0123' } });
    expect([error.code, user.git('branch', '--list', 'cli-switch/*'), user.read('../out.patch')]).toEqual([
      'PATCH_REJECTED',
      '',
      '',
    ]);
    expect(statSync(data.changes.patch_file).size).toBeGreaterThan(0);
  });

  test('points out changes to CI files and existing tests', async () => {
    const files = { '.github/workflows/ci.yml': 'on: push\n', 'test/a.test.js': 'check()\n' };
    const user = await machine({
      script: [{ shell: `truncate -s 0 ${Object.keys(files).join(' ')}` }, 'Done.'],
      files,
    });
    const { ok, warnings } = await user.run(TASK);
    expect([ok, warnings.map(({ message }) => message)]).toEqual([
      true,
      Object.keys(files).map((path) => expect.stringContaining(path)),
    ]);
  });
});

test('a change past the limit is refused, and the work is kept', async () => {
  // Each counts, though git stores them once.
  const shell = 'truncate -s 8M big; for n in $(seq 32); do ln big big$n; done; echo work > small';
  const user = await machine({ script: [{ shell }, 'Done.'] });
  const { error } = await user.run(TASK, ['--execution', 'patch_only']);
  expect(error).toMatchObject({ code: 'INPUT_TOO_LARGE', message: expect.stringContaining('largest file is big') });
  expect(readFileSync(`${/stays in (\S+)/.exec(error.message)[1]}/small`, 'utf8')).toBe('work\n');
});
