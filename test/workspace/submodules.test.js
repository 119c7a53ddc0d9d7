import { describe, expect, test } from 'vitest';
import { KINDS, read, setUp, summary, write } from './repository.js';

describe.each(KINDS)('%s', (kind) => {
  test('submodules are filled from the disk, and edits inside them reach the patch', async () => {
    const user = setUp({ '.gitignore': '*.log\n' });
    user.git('submodule', 'add', '-q', user.repository('library', { 'lib.txt': 'one\n', 'kept.log': 'one\n' }), 'sub');
    user.git('commit', '-qm', 'Add the library');
    write(user.root, { 'sub/draft.txt': 'mine\n' });
    const changes = await user.runAndApply(kind, (root) => {
      expect(read(root, 'sub/draft.txt')).toBe('mine\n');
      write(root, { 'sub/lib.txt': 'two\n', 'sub/kept.log': 'two\n', 'sub/new.txt': 'new\n', 'top.txt': 'top\n' });
    });
    expect(summary(changes)).toEqual([
      'modified sub/kept.log',
      'modified sub/lib.txt',
      'added sub/new.txt',
      'added top.txt',
    ]);
    expect(read(user.root, 'sub/lib.txt')).toBe('two\n');
    if (kind !== 'worktree') return;
    expect(user.git('diff', '--name-only', 'HEAD', changes.branch)).toBe('top.txt');
    expect(user.warnings).toEqual(['BRANCH_INCOMPLETE']);
  });

  test('files of nested repositories count, with or without commits, old or new', async () => {
    const user = setUp();
    user.repository('project/old', { 'f.txt': 'one\n' });
    user.repository('project/old/deeper', {});
    const changes = await user.run(kind, (root) => {
      write(root, {
        'old/f.txt': 'two\n',
        'old/deeper/g.txt': 'g\n',
        'fresh/h.txt': 'h\n',
        'a.txt': null,
        'a.txt/i.txt': 'i\n',
      });
      for (const folder of ['fresh', 'a.txt']) user.gitIn(`${root}/${folder}`, 'init', '-q');
      user.commit(`${root}/a.txt`, {});
    });
    expect(summary(changes)).toEqual([
      'deleted a.txt',
      'added a.txt/i.txt',
      'added fresh/h.txt',
      'added old/deeper/g.txt',
      'modified old/f.txt',
    ]);
  });
});
