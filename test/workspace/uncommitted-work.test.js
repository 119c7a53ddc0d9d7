import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { contents, exists, ISOLATED, KINDS, read, setUp, summary, write } from './repository.js';

function setUpDirty() {
  const user = setUp({
    'a.txt': 'one\n',
    'staged.txt': 'old\n',
    'gone.txt': 'x\n',
    'src/b.txt': 'b\n',
    '.gitignore': '.env\n',
  });
  write(user.root, { 'a.txt': 'stashed\n' });
  user.git('stash');
  write(user.root, { 'staged.txt': 'staged\n', 'intended.txt': 'soon\n', '.git/hooks/pre-push': 'exit 1\n' });
  user.git('add', 'staged.txt');
  user.git('add', '-N', 'intended.txt');
  write(user.root, { 'a.txt': 'mine\n', 'new.txt': 'untracked\n', 'gone.txt': null, '.env': 'KEY=1\n' });
  return user;
}

describe.each(KINDS)('%s', (kind) => {
  test("starts from the tree as it is, and the patch holds only the agent's changes", async () => {
    const user = setUpDirty();
    const changes = await user.runAndApply(
      kind,
      (root, workspace) => {
        expect(['a.txt', 'staged.txt', 'new.txt'].map((name) => read(root, name))).toEqual([
          'mine\n',
          'staged\n',
          'untracked\n',
        ]);
        expect(exists(root, 'gone.txt')).toBe(false);
        expect(user.gitIn(root, 'status', '-s')).toBe(user.git('status', '-s'));
        expect(workspace.cwd).toBe(join(root, 'src'));
        write(root, { 'a.txt': 'mine\nagent\n', 'src/c.txt': 'c\n', 'new.txt': null });
      },
      { cwd: join(user.root, 'src') },
    );
    expect(changes.files).toEqual([
      { path: 'a.txt', status: 'modified', additions: 1, deletions: 0 },
      { path: 'new.txt', status: 'deleted', additions: 0, deletions: 1 },
      { path: 'src/c.txt', status: 'added', additions: 1, deletions: 0 },
    ]);
    expect(read(user.root, 'a.txt')).toBe('mine\nagent\n');
    expect(fs.statSync(changes.patch_file).mode & 0o777).toBe(0o600);
  });

  test("leaves the user's index, stash, config and hooks as they were", async () => {
    const user = setUpDirty();
    const branchFiles = kind === 'worktree' ? /^(objects|(logs\/)?refs\/heads\/cli-switch)$/ : /^$/;
    const before = contents(join(user.root, '.git'), branchFiles);
    await user.run(kind, { 'a.txt': 'agent\n' });
    expect(contents(join(user.root, '.git'), branchFiles)).toEqual(before);
  });

  test('keeps work that the agent committed', async () => {
    const user = setUp();
    const changes = await user.run(kind, (root) => user.commit(root, { 'a.txt': 'two\n' }));
    expect(summary(changes)).toEqual(['modified a.txt']);
  });

  test('has no patch and no branch when nothing changed', async () => {
    const changes = await setUpDirty().run(kind, {});
    expect(changes).toMatchObject({ files: [], patch_file: null, branch: null, workspace_dir: null });
  });

  test('files ignored at the start stay out when the agent empties .gitignore', async () => {
    const user = setUp({ '.gitignore': '.env\nnode_modules/\n' });
    write(user.root, { '.env': 'KEY=1\n', 'node_modules/x/i.js': 'x', '.git/info/exclude': '*.tmp\n' });
    write(user.env.HOME, { '.config/git/ignore': '*.swp\n' });
    const changes = await user.run(kind, { '.gitignore': '', 'a.tmp': 'x', 'a.swp': 'x' });
    expect(summary(changes)).toEqual(['modified .gitignore']);
  });

  test('sees edits that index flags, ignore rules or an equal size and time would hide', async () => {
    const user = setUp({ assumed: 'one\n', skipped: 'one\n', quick: 'one\n', 'tracked.log': 'one\n' });
    user.commit(user.root, { '.gitignore': '*.log\n' });
    user.git('update-index', '--assume-unchanged', 'assumed');
    user.git('update-index', '--skip-worktree', 'skipped');
    user.git('update-index', '--split-index');
    const names = ['assumed', 'quick', 'skipped', 'tracked.log'];
    const changes = await user.runAndApply(kind, Object.fromEntries(names.map((name) => [name, 'two\n'])));
    expect(summary(changes)).toEqual(names.map((name) => `modified ${name}`));
    if (changes.branch) expect(user.git('diff', '--name-only', 'HEAD', changes.branch).split('\n')).toEqual(names);
  });

  test('saves the patch after an abort', async () => {
    const controller = new AbortController();
    const edit = (root) => {
      write(root, { 'a.txt': 'half\n' });
      controller.abort();
    };
    expect(summary(await setUp().run(kind, edit, { signal: controller.signal }))).toEqual(['modified a.txt']);
  });
});

test.each(ISOLATED)("%s leaves the user's files alone, whatever the agent's git does", async (kind) => {
  const user = setUpDirty();
  const before = contents(user.root);
  await user.run(kind, (root) => {
    user.gitIn(root, 'reset', '--hard');
    user.gitIn(root, 'clean', '-fdx');
  });
  expect(contents(user.root)).toEqual(before);
});

test.each(['temp_copy', 'patch_only'])("the agent's git in %s does not reach the user's repository", async (kind) => {
  const user = setUpDirty();
  user.git('remote', 'add', 'origin', 'https://example.com/a.git');
  const before = contents(join(user.root, '.git'));
  await user.run(kind, (root) => {
    expect(user.gitIn(root, 'remote')).toBe('');
    user.gitIn(root, 'config', 'user.name', 'Agent');
    user.gitIn(root, 'stash', 'clear');
    user.commit(root, { 'a.txt': 'agent\n' });
    user.gitIn(root, 'gc', '-q', '--prune=now');
  });
  expect(contents(join(user.root, '.git'))).toEqual(before);
});
