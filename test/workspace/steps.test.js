import { describe, expect, test } from 'vitest';
import { contents, exists, ISOLATED, KINDS, read, setUp, summary, write } from './repository.js';

describe.each(KINDS)('%s', (kind) => {
  test('what a command writes stays out of the patch, even if it fails', async () => {
    const user = setUp({ 'a.txt': 'one\n', lock: 'one\n', stale: 'x\n' });
    const changes = await user.run(kind, async (root, workspace) => {
      write(root, { 'a.txt': 'two\n' });
      const before = await workspace.snapshot();
      const failing = async () => {
        write(root, { 'coverage/out': '1', lock: 'two\n', stale: null });
        throw new Error('tests failed');
      };
      await expect(workspace.unrecorded(failing)).rejects.toThrow('tests failed');
      await workspace.unrecorded(async () => write(root, { 'coverage/out': '2' }));
      expect(await workspace.snapshot()).toBe(before);
    });
    expect(summary(changes)).toEqual(['modified a.txt']);
    if (changes.branch) expect(user.git('diff', '--name-only', 'HEAD', changes.branch)).toBe('a.txt');
  });

  test('a file that both the agent and a command wrote is delivered as it was tested', async () => {
    const user = setUp();
    await user.runAndApply(kind, async (root, workspace) => {
      write(root, { 'a.txt': 'ugly\n' });
      await workspace.unrecorded(async () => write(root, { 'a.txt': 'formatted\n', generated: 'made\n' }));
      write(root, { generated: 'made\nedited\n' });
    });
    expect([read(user.root, 'a.txt'), read(user.root, 'generated')]).toEqual(['formatted\n', 'made\nedited\n']);
    expect(user.warnings).toEqual(['COMMAND_REWROTE_FILES']);
  });

  test("forks start from the current state and stay apart; the winner's patch comes back", async () => {
    const user = setUp({ 'a.txt': 'one\n', '.gitignore': 'node_modules\n' });
    const changes = await user.run(kind, async (root, workspace) => {
      await workspace.unrecorded(async () => write(root, { 'node_modules/x/i.js': 'installed', report: 'r' }));
      write(root, { 'a.txt': 'two\n' });
      const forks = await Promise.all([workspace.fork('a'), workspace.fork('b')]);
      for (const [at, fork] of forks.entries()) {
        expect(read(fork.root, 'node_modules/x/i.js')).toBe('installed');
        write(fork.root, { 'a.txt': `${read(fork.root, 'a.txt')}fork ${at}\n` });
      }
      const won = await forks[1].deliver(await user.save(forks[1]), 'Win');
      await Promise.all(forks.map((fork) => fork.close()));
      await workspace.applyPatch(won.patch_file);
      expect(read(root, 'a.txt')).toBe('two\nfork 1\n');
    });
    expect(summary(changes)).toEqual(['modified a.txt']);
  });
});

test.each(ISOLATED)("%s goes back to a snapshot, with the set-up's files as they were", async (kind) => {
  const user = setUp({ 'a.txt': 'one\n', 'dir/b.txt': 'b\n' });
  const workspace = await user.open(kind);
  await workspace.unrecorded(async () => write(workspace.root, { generated: 'made\n' }));
  write(workspace.root, { 'a.txt': 'two\n' });
  const [tree, before] = [await workspace.snapshot(), contents(workspace.root)];
  write(workspace.root, { 'a.txt': 'three\n', dir: null, 'new/c.txt': 'c\n', generated: 'broken\n' });
  await workspace.restore(tree);
  expect(contents(workspace.root)).toEqual(before);
  expect(await workspace.snapshot()).toBe(tree);
});

test('a diff given as an answer applies even if miscounted, and otherwise changes nothing', async () => {
  const user = setUp();
  const workspace = await user.open('patch_only');
  const edit = (from) => `--- a/a.txt\n+++ b/a.txt\n@@ -1,4 +1,7 @@\n-${from}\n+two\n`;
  const add = (path) =>
    `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`;
  for (const answer of [add('new') + edit('other'), add('../out'), add('.git/hooks/x'), 'no diff at all\n']) {
    write(user.base, { answer });
    await expect(workspace.applyPatch(`${user.base}/answer`)).rejects.toMatchObject({ code: 'APPLY_CONFLICT' });
  }
  expect(['new', '../out', '.git/hooks/x'].filter((name) => exists(workspace.root, name))).toEqual([]);
  write(user.base, { answer: edit('one') });
  await workspace.applyPatch(`${user.base}/answer`);
  expect(summary(await user.save(workspace))).toEqual(['modified a.txt']);
});
