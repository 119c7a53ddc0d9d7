import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyToProject } from '../../src/workspace/apply.ts';
import { findProject } from '../../src/workspace/project.ts';
import { contents, read, setUp, summary, write } from './repository.js';

const apply = (user, file, cwd = user.root) => applyToProject(findProject(cwd), file, user.env);

test.each([
  ['a repository', {}],
  ['a plain folder', null],
])('a patch applies to the working tree of %s', async (_, committed) => {
  const user = setUp(committed);
  write(user.root, { 'a.txt': 'one\n', 'src/b.txt': 'b\n' });
  if (committed) user.commit(user.root, {});
  const changes = await user.run('temp_copy', { 'a.txt': 'two\n', 'src/b.txt': null, 'src/c.bin': '\0' });
  expect(await apply(user, changes.patch_file, join(user.root, committed ? 'src' : ''))).toEqual(changes.files);
  expect(read(user.root, 'a.txt')).toBe('two\n');
  if (committed) expect(user.git('diff', '--cached')).toBe('');
});

test.each([
  ['a hunk does not fit', { 'z.txt': 'mine\n' }],
  ['a write fails halfway', { 'y/mine.txt': 'mine\n' }],
])('nothing changes when %s', async (_, meanwhile) => {
  const user = setUp({ 'a.txt': 'one\n', 'old/b.txt': 'b\n', 'z.txt': 'one\n' });
  const changes = await user.run('patch_only', {
    'a.txt': 'two\n',
    old: null,
    'new/c.txt': 'c\n',
    y: 'y\n',
    'z.txt': 'two\n',
  });
  write(user.root, meanwhile);
  fs.chmodSync(join(user.root, 'a.txt'), 0o600);
  const before = contents(user.root);
  await expect(apply(user, changes.patch_file)).rejects.toMatchObject({ code: 'APPLY_CONFLICT' });
  expect(contents(user.root)).toEqual(before);
});

test('a file takes the place of a folder that has empty folders in it', async () => {
  const user = setUp({ 'dir/a.txt': 'one\n' });
  user.folder('project/dir/empty/inner');
  await apply(
    user,
    (
      await user.run('patch_only', (root) => {
        write(root, { dir: null });
        write(root, { dir: 'file' });
      })
    ).patch_file,
  );
  expect(read(user.root, 'dir')).toBe('file');
});

test('a private file stays private', async () => {
  const user = setUp();
  fs.chmodSync(join(user.root, 'a.txt'), 0o600);
  await apply(user, (await user.run('patch_only', { 'a.txt': 'two\n' })).patch_file);
  expect(contents(user.root)).toEqual({ 'a.txt': '100600 two\n' });
});

test("a patch from git's own diff applies under autocrlf, renames included", async () => {
  const user = setUp({ 'a.txt': 'one\n', 'old.txt': 'same\n' });
  user.commit(user.root, { 'a.txt': 'two\n', 'old.txt': null, 'new.txt': 'same\n' });
  user.git('diff', `--output=${user.base}/change.patch`, 'HEAD~');
  user.git('config', 'core.autocrlf', 'true');
  user.git('reset', '--hard', 'HEAD~');
  expect(summary({ files: await apply(user, '../change.patch') })).toEqual([
    'modified a.txt',
    'added new.txt',
    'deleted old.txt',
  ]);
  expect(read(user.root, 'a.txt')).toBe('two\r\n');
});
