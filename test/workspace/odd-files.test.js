import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { contents, KINDS, read, setUp, summary, write } from './repository.js';

const NAMES = ['with space.txt', 'café.txt', '-dash', 'tab\there', 'line\nbreak', '"quoted"', '*', ':colon'];
const each = (content) => Object.fromEntries(NAMES.map((name) => [name, content]));

describe.each(KINDS)('%s', (kind) => {
  test('the patch reproduces binary files, other encodings, odd names, links and modes', async () => {
    const user = setUp({ ...each('one\n'), 'image.bin': Buffer.from([0, 1, 255]), run: 'x', 'dir/f': 'f', file: 'f' });
    const copy = user.folder('copy');
    fs.cpSync(user.root, copy, { recursive: true });
    let end;
    const changes = await user.run(kind, (root) => {
      write(root, {
        ...each('two'),
        'image.bin': Buffer.from([0, 254]),
        latin: Buffer.from('é\r\n', 'latin1'),
        empty: '',
      });
      write(root, { dir: null, file: null, 'file/f': 'inside' });
      fs.symlinkSync('file', join(root, 'dir'));
      fs.chmodSync(join(root, 'run'), 0o755);
      if (process.platform === 'linux') fs.writeFileSync(Buffer.from([...Buffer.from(`${root}/`), 0xe9]), 'not UTF-8');
      end = contents(root);
    });
    user.gitIn(copy, 'apply', changes.patch_file);
    expect(contents(copy)).toEqual(end);
    expect(summary(changes)).toEqual(expect.arrayContaining(NAMES.map((name) => `modified ${name}`)));
    expect(changes.files).toContainEqual({ path: 'image.bin', status: 'modified', additions: null, deletions: null });
  });

  test('under autocrlf the agent sees the bytes on disk, and the patch holds only its line', async () => {
    const user = setUp({ 'a.txt': 'one\ntwo\n', 'b.txt': 'b\n' });
    user.git('config', 'core.autocrlf', 'true');
    write(user.root, { 'a.txt': null, 'b.txt': null });
    user.git('checkout', '.');
    const changes = await user.runAndApply(kind, (root) =>
      write(root, { 'a.txt': read(root, 'a.txt').replace('two', '2') }),
    );
    expect(changes.files).toEqual([{ path: 'a.txt', status: 'modified', additions: 1, deletions: 1 }]);
    expect(read(user.root, 'a.txt')).toBe('one\r\n2\r\n');
    if (changes.branch) expect(user.git('diff', '--numstat', 'HEAD', changes.branch)).toBe('1\t1\ta.txt');
  });

  test('LFS files come from the disk, without git-lfs', async () => {
    const user = setUp({ '.gitattributes': '*.bin filter=lfs -text\n', 'big.bin': 'pointer\n' });
    user.git('config', 'filter.lfs.process', 'no-such-git-lfs filter-process');
    user.git('config', 'filter.lfs.required', 'true');
    write(user.root, { 'big.bin': 'the real content\n' });
    const changes = await user.run(kind, (root) =>
      write(root, { 'big.bin': `${read(root, 'big.bin')}more\n`, 'a.txt': 'a\n' }),
    );
    expect(read('/', changes.patch_file)).toContain(' the real content\n+more');
    if (kind !== 'worktree') return;
    expect(user.git('show', `${changes.branch}:big.bin`)).toBe('pointer');
    expect(user.warnings).toEqual(['BRANCH_INCOMPLETE']);
  });

  test('a pipe in place of a file does not stop the patch', async () => {
    const changes = await setUp().run(kind, (root) => {
      write(root, { 'a.txt': null });
      execFileSync('mkfifo', ['a.txt', 'pipe'], { cwd: root });
    });
    expect(summary(changes)).toEqual(['deleted a.txt']);
  });
});
