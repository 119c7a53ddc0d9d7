import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCommittedFiles } from '../../src/workspace/committed-files.ts';
import { findProject } from '../../src/workspace/project.ts';
import { reviewDiff } from '../../src/workspace/review-diff.ts';
import { setUp, write } from './repository.js';

const review = (user, base, cwd = user.root) =>
  reviewDiff(findProject(cwd), base, { env: user.env, scratchDir: user.folder() });
const added = (diff) => diff.match(/^\+\w+/gm);

function setUpBranch() {
  const user = setUp();
  user.git('branch', 'feature');
  user.commit(user.root, { 'main.txt': 'main\n' });
  user.git('checkout', '-q', 'feature');
  user.commit(user.root, { 'feature.txt': 'feature\n', '.gitattributes': '*.txt -diff\n' });
  return user;
}

test('a review covers the working tree from the merge-base, or from HEAD', async () => {
  const user = setUpBranch();
  expect(await review(user, null)).toBe('');
  write(user.root, { 'a.txt': 'edited\n', 'new.txt': 'untracked\n' });
  expect(added(await review(user, null))).toEqual(['+edited', '+untracked']);
  expect(added(await review(user, 'main'))).toEqual(['+edited', '+feature', '+untracked']);
});

test('a review works before the first commit', async () => {
  const user = setUp({});
  write(user.root, { 'a.txt': 'one\n' });
  expect(added(await review(user, null))).toEqual(['+one']);
});

test('a review covers uncommitted edits inside submodules', async () => {
  const user = setUp();
  user.git('submodule', 'add', '-q', user.repository('library', { 'lib.txt': 'one\n' }), 'sub');
  user.git('commit', '-qm', 'Add the library');
  expect(await review(user, null)).toBe('');
  write(user.root, { 'sub/lib.txt': 'edited\n' });
  expect(await review(user, null)).toMatch(/\+\+\+ b\/sub\/lib.txt\n.*\+edited/s);
});

test('an LFS file is a change only when it differs from its pointer', async () => {
  const id = createHash('sha256').update('content\n').digest('hex');
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${id}\nsize 8\n`;
  const user = setUp({ '.gitattributes': '*.bin filter=lfs\n', 'same.bin': pointer, 'other.bin': pointer });
  write(user.root, { 'same.bin': 'content\n', 'other.bin': 'edited\n' });
  expect(added(await review(user, null))).toEqual(['+edited']);
});

test('converted line ends are no change', async () => {
  const user = setUp();
  user.git('config', 'core.autocrlf', 'true');
  write(user.root, { 'a.txt': 'one\r\n' });
  expect(await review(user, null)).toBe('');
});

test.each([
  ['base', []],
  ['merge-base', ['--no-single-branch']],
])('a %s that a shallow clone lacks is refused, with a fetch command that works', async (_, flags) => {
  const user = setUpBranch();
  const cwd = user.folder('clone');
  user.git('clone', '-q', '--depth=1', ...flags, `file://${user.root}`, cwd);
  const error = await review(user, 'origin/main', cwd).catch((thrown) => thrown);
  expect(error.code).toBe('USAGE');
  execSync(error.hint.match(/git fetch.*/)[0], { cwd, env: user.env, stdio: 'ignore' });
  expect(added(await review(user, 'origin/main', cwd))).toEqual(['+feature']);
});

test("a pull request's merge commit is reviewed at depth 1, also by the base branch's bare name", async () => {
  const user = setUpBranch();
  user.git('checkout', '-qb', 'merged', 'main');
  user.git('merge', '-q', '--no-edit', 'feature');
  const cwd = user.folder('clone');
  user.git('clone', '-q', '--depth=1', '--no-single-branch', `file://${user.root}`, cwd);
  user.git('-C', cwd, 'checkout', '-q', '--detach');
  for (const base of ['origin/main', 'main']) expect(added(await review(user, base, cwd))).toEqual(['+feature']);
});

test('committed files are read as bytes from the ref, not from the disk', async () => {
  const user = setUp({ 'config.yaml': 'base\n', 'skills/é/a.bin': Buffer.from([255, 0]), other: 'x' });
  user.commit(user.root, { 'config.yaml': 'changed\n' });
  const project = findProject(join(user.root, 'skills'));
  const files = await readCommittedFiles(project, 'HEAD~', ['config.yaml', 'skills', 'absent'], user.env);
  expect(Object.fromEntries(files)).toEqual({
    'config.yaml': Buffer.from('base\n'),
    'skills/é/a.bin': Buffer.from([255, 0]),
  });
  const missing = readCommittedFiles(project, 'origin/main', ['skills'], user.env);
  await expect(missing).rejects.toMatchObject({
    code: 'USAGE',
    hint: expect.stringContaining('git fetch origin main'),
  });
});
