import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contents, read, setUp, write } from './repository.js';

function setUpWithDependencies() {
  const user = setUp({
    '.gitignore': 'node_modules\n*.log\n',
    'a.txt': 'one\n',
    'src/b.txt': 'b\n',
    'lib/c.txt': 'c\n',
    same: 's',
  });
  write(user.root, Object.fromEntries(['x', 'y', 'z', 'same'].map((name) => [`node_modules/${name}/i.js`, name])));
  return user;
}

test('nothing of one run reaches the next', async () => {
  const user = setUpWithDependencies();
  const first = await user.open('patch_only');
  const at = (name) => join(first.root, name);
  const { mtime } = fs.statSync(at('node_modules/z/i.js'));
  write(first.root, {
    'a.txt': 'two\n',
    'out.log': 'x',
    'node_modules/z/i.js': '!',
    'node_modules/new/i.js': 'n',
    '../beside': 'x',
  });
  write(first.root, { 'src/.git/config': 'x', '.git/hooks/pre-commit': 'x', lib: null });
  fs.utimesSync(at('node_modules/z/i.js'), mtime, mtime);
  for (const [from, to] of ['xt', 'yx', 'ty']) fs.renameSync(at(`node_modules/${from}`), at(`node_modules/${to}`));
  fs.symlinkSync(user.folder('outside'), at('lib'));
  fs.mkdirSync(at('empty'));
  fs.chmodSync(at('src/b.txt'), 0o600);
  fs.chmodSync(at('src'), 0o500);
  execFileSync('mkfifo', [at('pipe')]);
  await first.close();

  const second = await user.open('patch_only');
  expect(second.root).toBe(first.root);
  expect(contents(second.root)).toEqual(contents(user.root));
  expect(['.git/hooks', '../beside'].filter((name) => fs.existsSync(at(name)))).toEqual([]);
  expect(contents(user.folder('outside'))).toEqual({});
});

test('a reused checkout follows the project, and rewrites only what differs', async () => {
  const user = setUpWithDependencies();
  write(user.root, { 'draft.txt': 'draft\n' });
  const inode = (root) => ['same', 'node_modules/same/i.js'].map((name) => fs.statSync(join(root, name)).ino);
  let before;
  await user.run('patch_only', (root) => {
    before = inode(root);
  });
  user.commit(user.root, { 'a.txt': 'two\n', lib: null, 'draft.txt': null });
  write(user.root, {
    'node_modules/x/i.js': '2',
    'node_modules/y': null,
    'node_modules/w/i.js': 'w',
    lib: 'a file now',
  });
  const changes = await user.run('patch_only', (root) => {
    expect(contents(root)).toEqual(contents(user.root));
    expect(inode(root)).toEqual(before);
    write(root, { 'a.txt': 'three\n' });
  });
  expect(read('/', changes.patch_file)).toContain('-two\n+three');
});
