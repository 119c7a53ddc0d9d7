import { expect, test } from 'vitest';
import { exists, ISOLATED, read, setUp, write } from './repository.js';

test("a worktree leaves one commit on the run's branch and is removed", async () => {
  const user = setUp();
  let folder;
  const changes = await user.run('worktree', (root) => {
    folder = root;
    expect(user.git('worktree', 'list')).toContain(root);
    write(root, { 'a.txt': 'two\n' });
  });
  expect(changes).toMatchObject({ delivery: 'branch', branch: 'cli-switch/run' });
  expect(user.git('log', '--format=%an %s', 'main..cli-switch/run')).toBe('Ada Do the task');
  expect(user.git('fsck', '--no-dangling')).toBe('');
  expect([exists(folder, ''), exists(user.root, '.git/worktrees'), user.warnings]).toEqual([false, false, []]);
});

test('after a dirty start the branch has a labelled snapshot first, and a warning', async () => {
  const user = setUp();
  write(user.root, { 'draft.txt': 'mine\n' });
  const { branch } = await user.run('worktree', { 'a.txt': 'two\n' });
  const log = user.git('log', '--format=%s', '--name-only', `main..${branch}`).split(/\n+/);
  expect(log).toEqual(['Do the task', 'a.txt', 'cli-switch: snapshot of uncommitted files', 'draft.txt']);
  expect(user.warnings).toEqual(['BRANCH_HAS_UNCOMMITTED_FILES']);
});

test('a worktree never overwrites a branch', async () => {
  const user = setUp();
  user.git('branch', 'cli-switch/run');
  const changes = await user.run('worktree', { 'a.txt': 'two\n' });
  expect([changes.delivery, user.warnings]).toEqual(['patch', ['BRANCH_NOT_CREATED']]);
  expect(user.git('rev-parse', 'cli-switch/run')).toBe(user.git('rev-parse', 'main'));
});

test('patch_only fails when the project has moved on, and keeps the patch', async () => {
  const user = setUp();
  const workspace = await user.open('patch_only');
  write(workspace.root, { 'a.txt': 'agent\n' });
  write(user.root, { 'a.txt': 'mine\n' });
  const changes = await user.save(workspace);
  await expect(workspace.deliver(changes, 'Edit')).rejects.toMatchObject({ code: 'APPLY_CONFLICT' });
  expect(read('/', changes.patch_file)).toContain('+agent');
});

test.each(ISOLATED)('a kept %s outlives later runs', async (kind) => {
  const user = setUp();
  const kept = (await user.run(kind, { 'a.txt': 'two\n' }, { keep: true })).workspace_dir;
  await user.run(kind, {});
  expect(read(kept, 'a.txt')).toBe('two\n');
  expect(user.gitIn(kept, 'status', '-sb')).toBe(kind === 'worktree' ? '## cli-switch/run' : '## main\n M a.txt');
});

test.each(ISOLATED)('%s is kept when its patch cannot be written', async (kind) => {
  const user = setUp();
  const workspace = await user.open(kind);
  write(workspace.root, { 'a.txt': 'two\n' });
  await expect(workspace.savePatch(user.folder())).rejects.toThrow();
  await workspace.close();
  await user.run(kind, {});
  expect([read(workspace.root, 'a.txt'), user.warnings]).toEqual(['two\n', ['WORKSPACE_KEPT']]);
});
