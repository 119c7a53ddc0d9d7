import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkPatch } from '../../src/validation/patch-policy.ts';
import { setUp, write } from './repository.js';

const SECRET = 'sk-known-secret-value';
const POLICY = { protectedPaths: ['.cli-switch/skills', '**/*.pem'], maxFiles: 4, secrets: [SECRET] };

async function check(files, links = {}) {
  const user = setUp({ 'old.txt': `${SECRET}\nline\n`, 'test/a.test.js': 'a\n', 'src/b_test.go': 'b\n' });
  const workspace = await user.open('in_place');
  write(user.root, files);
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, join(user.root, name));
  return checkPatch(await user.save(workspace), workspace, POLICY);
}

test.each([
  ['a file in a protected folder', 'protected', { '.cli-switch/skills/a/SKILL.md': 'x' }],
  ['a protected glob', 'protected', { '.keys/a.pem': 'x' }],
  ['a link on the way to a protected folder', 'protected', {}, { '.cli-switch': 'src' }],
  ['too many files', '5 files', { a: '', b: '', c: '', d: '', e: '' }],
  ['a secret in text', 'secret', { 'old.txt': `${SECRET}\n${SECRET}\n` }],
  ['a secret in a binary file', 'secret', { 'a.bin': `\0${SECRET}` }],
  ['an absolute link', 'outside', {}, { link: '/absent' }],
  ['a link that climbs out', 'outside', {}, { 'src/link': '../../x' }],
  ['two links that climb out together', 'outside', {}, { here: '.', link: 'here/..' }],
  ['a link into .git', '.git', {}, { link: '.git/config' }],
])('%s is rejected', async (_, reason, files, links) => {
  await expect(check(files, links)).rejects.toMatchObject({
    code: 'PATCH_REJECTED',
    message: expect.stringContaining(reason),
  });
});

test('a secret that was there before, an inner link and a new test pass without a word', async () => {
  expect(
    await check({ 'old.txt': `${SECRET}\nedited\n`, 'test/new.test.js': 'n' }, { 'src/link': '../old.txt' }),
  ).toEqual([]);
});

test('changes to CI files and to existing tests are pointed out', async () => {
  expect(await check({ '.github/workflows/ci.yml': 'x', 'test/a.test.js': 'skip\n', 'src/b_test.go': null })).toEqual([
    { code: 'CI_FILES_CHANGED', message: expect.stringContaining('ci.yml') },
    { code: 'TESTS_CHANGED', message: expect.stringContaining('src/b_test.go, test/a.test.js') },
  ]);
});
