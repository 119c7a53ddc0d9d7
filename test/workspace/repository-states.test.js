import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exists, KINDS, read, setUp, summary, write } from './repository.js';

describe.each(KINDS)('%s', (kind) => {
  test('works before the first commit', async () => {
    const user = setUp({});
    write(user.root, { 'a.txt': 'one\n' });
    const changes = await user.runAndApply(kind, { 'a.txt': 'two\n' });
    expect(summary(changes)).toEqual(['modified a.txt']);
    if (kind === 'worktree') expect(user.git('show', `${changes.branch}:a.txt`)).toBe('two');
  });

  test('works during a merge, which stays in progress', async () => {
    const user = setUp();
    user.conflict();
    await user.runAndApply(kind, (root) => {
      expect(read(root, 'a.txt')).toContain('<<<<<<<');
      write(root, { 'a.txt': 'both\n' });
    });
    expect(read(user.root, 'a.txt')).toBe('both\n');
    expect(user.git('status', '-s')).toBe('UU a.txt');
  });

  test('works in a shallow, detached clone whose remote is gone', async () => {
    const user = setUp();
    user.commit(user.root, { 'a.txt': 'two\n' });
    const cwd = user.folder('clone');
    user.git('clone', '-q', '--depth=1', `file://${user.root}`, cwd);
    user.gitIn(cwd, 'checkout', '-q', '--detach');
    fs.rmSync(user.root, { recursive: true });
    await user.runAndApply(
      kind,
      (root) => {
        expect(user.gitIn(root, 'log', '--format=%s')).toBe('Change');
        write(root, { 'a.txt': 'three\n' });
      },
      { cwd },
    );
    expect(read(cwd, 'a.txt')).toBe('three\n');
  });

  test('works in a sparse linked worktree, also outside its cone', async () => {
    const user = setUp({ 'in/a.txt': 'a\n', 'out/b.txt': 'b\n' });
    const cwd = join(user.base, 'linked');
    user.git('worktree', 'add', '-q', cwd);
    user.gitIn(cwd, 'sparse-checkout', 'set', '--sparse-index', 'in');
    const changes = await user.runAndApply(kind, { 'in/a.txt': 'two\n', 'out/c.txt': 'c\n' }, { cwd });
    expect(summary(changes)).toEqual(['modified in/a.txt', 'added out/c.txt']);
    if (changes.branch) expect(user.git('diff', '--name-only', 'HEAD', changes.branch)).toBe('in/a.txt\nout/c.txt');
  });

  test('works with SHA-256 ids, a held index lock, and the variables that a hook inherits', async () => {
    const user = setUp(null);
    user.git('init', '-q', '--object-format=sha256');
    user.commit(user.root, { 'a.txt': 'one\n' });
    write(user.root, { '.git/index.lock': '' });
    const env = { ...user.env, GIT_DIR: user.folder(), GIT_INDEX_FILE: join(user.base, 'index') };
    expect(summary(await user.run(kind, { 'a.txt': 'two\n' }, { env }))).toEqual(['modified a.txt']);
    expect(exists(user.base, 'index')).toBe(false);
  });

  test.runIf(process.getuid() === 0)("works in another user's repository only if git trusts it", async () => {
    const user = setUp();
    for (const path of ['', '.git']) fs.chownSync(join(user.root, path), 12345, 12345);
    await expect(user.open(kind, { edits: false })).rejects.toMatchObject({
      hint: expect.stringContaining('safe.directory'),
    });
    const env = {
      ...user.env,
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: 'safe.directory',
      GIT_CONFIG_VALUE_0: user.root,
    };
    expect(summary(await user.run(kind, { 'a.txt': 'two\n' }, { env }))).toEqual(['modified a.txt']);
  });
});

test('outside a repository only temp_copy works', async () => {
  const user = setUp(null);
  write(user.root, { 'a.txt': 'one\n', 'node_modules/x/i.js': 'x' });
  user.folder('project/empty');
  for (const kind of ['worktree', 'patch_only'])
    await expect(user.open(kind)).rejects.toMatchObject({ code: 'NOT_A_REPOSITORY' });
  const edit = (root) => {
    expect([exists(root, 'empty'), exists(root, 'node_modules/x/i.js'), exists(root, 'cache')]).toEqual([
      true,
      true,
      false,
    ]);
    write(root, { 'a.txt': 'two\n', 'node_modules/x/i.js': 'y' });
    expect(user.gitIn(root, 'diff')).toContain('-one\n+two');
  };
  const changes = await user.runAndApply('temp_copy', edit, { cacheDir: user.folder('project/cache') });
  expect(summary(changes)).toEqual(['modified a.txt']);
  expect(exists(user.root, '.git')).toBe(false);
});
