import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contents, read, setUp, summary, write } from './repository.js';

const CONVERSIONS = {
  'no conversion': () => {},
  autocrlf: (user) => user.git('config', '--global', 'core.autocrlf', 'true'),
  'autocrlf, since turned off': (user) => user.git('config', 'core.autocrlf', 'true'),
  'text=auto in a subfolder': (user) => write(user.root, { 'dir/.gitattributes': '* text=auto\n' }),
  'a filter that drops lines': (user) => {
    user.git('config', 'filter.strip.clean', 'sed /private/d');
    write(user.root, { '.git/info/attributes': '*.txt filter=strip\n' });
  },
};

test.each(Object.keys(CONVERSIONS))('a rollback restores bytes, modes and folders under %s', async (conversion) => {
  const user = setUp({});
  CONVERSIONS[conversion](user);
  const files = { 'dir/a.txt': 'one\r\nprivate\r\n', 'locked/key.txt': 'private\n', 'run.sh': 'x\n', 'only-mode': 'x' };
  write(user.root, files);
  // Old files are ones that git trusts its index about.
  for (const name of Object.keys(files)) fs.utimesSync(join(user.root, name), 1e9, 1e9);
  const modes = { 'locked/key.txt': 0o600, locked: 0o700, 'run.sh': 0o750, 'only-mode': 0o600 };
  for (const [name, mode] of Object.entries(modes)) fs.chmodSync(join(user.root, name), mode);
  user.commit(user.root, {});
  if (conversion.endsWith('since turned off')) user.git('config', '--unset', 'core.autocrlf');
  write(user.root, { 'draft.txt': 'mine\r\n' });
  user.folder('project/empty');
  const before = contents(user.root, /^$/);

  const workspace = await user.open('in_place', { rollback: true });
  write(user.root, {
    'dir/a.txt': 'x',
    locked: null,
    'run.sh': 'y',
    'draft.txt': null,
    'empty/new': 'n',
    'made/deep/new': 'n',
  });
  user.folder('project/made-empty/inner');
  fs.chmodSync(join(user.root, 'only-mode'), 0o644);
  const changes = await workspace.rollBack(await user.save(workspace));

  expect(changes.delivery).toBe('rolled_back');
  expect(read('/', changes.patch_file)).toContain('made/deep/new');
  expect(contents(user.root, /^$/)).toEqual(before);
});

test("a rollback spares ignored files, a test's output and what changed after the patch was saved", async () => {
  const user = setUp({ '.gitignore': '.env\n', 'a.txt': 'one\n', 'b.txt': 'one\n' });
  write(user.root, { '.env': 'KEY=1\n', '.venv/.gitignore': '*\n', '.venv/lib.py': 'lib\n' });
  const workspace = await user.open('in_place', { rollback: true });
  write(user.root, {
    '.gitignore': '',
    '.env': 'KEY=2\n',
    '.venv/.gitignore': null,
    'a.txt': 'two\n',
    'b.txt': 'two\n',
  });
  await workspace.unrecorded(async () => write(user.root, { 'report.xml': 'report\n' }));
  const changes = await user.save(workspace);
  write(user.root, { 'b.txt': 'mine\n' });
  await workspace.rollBack(changes);
  expect(summary(changes)).toEqual(['modified .gitignore', 'modified a.txt', 'modified b.txt']);
  const names = ['.env', '.venv/lib.py', 'report.xml', 'a.txt', 'b.txt'];
  expect(names.map((name) => read(user.root, name))).toEqual(['KEY=2\n', 'lib\n', 'report\n', 'one\n', 'mine\n']);
});

test('nothing is reverted in place unless a rollback was asked for', async () => {
  const user = setUp();
  const workspace = await user.open('in_place');
  write(user.root, { 'a.txt': 'two\n' });
  await expect(workspace.restore(await workspace.start)).rejects.toThrow('only by a rollback');
  expect((await workspace.rollBack(await user.save(workspace))).delivery).toBe('applied');
  expect(read(user.root, 'a.txt')).toBe('two\n');
});
