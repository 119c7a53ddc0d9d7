import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import commands from '../../cmd/commands/apply.ts';
import { newRunId, openRecord } from '../../src/history/store.ts';
import { read, setUp, write } from './repository.js';

async function setUpRun(edit, error = null) {
  const user = setUp();
  const changes = await user.run('patch_only', edit);
  const id = newRunId();
  const result = { ok: !error, error, warnings: [], data: { steps: [], changes } };
  openRecord(`${user.env.HOME}/.cli-switch`, id, user.env).save({ task: 'Edit', project_root: user.root, result }, {});
  const apply = (source) => commands[0].execute({ source }, { cwd: user.root, env: user.env });
  return { user, id, changes, apply };
}

test("a run's patch is applied by the end of its id, once", async () => {
  const { user, id, apply } = await setUpRun({ 'a.txt': 'two\n' });
  expect(await apply(id.slice(-4))).toMatchObject({ text: 'modified a.txt', warnings: [] });
  expect(read(user.root, 'a.txt')).toBe('two\n');
  await expect(apply(id)).rejects.toMatchObject({ code: 'APPLY_CONFLICT' });
});

test('a rejected patch is applied only when named as a file', async () => {
  const { user, id, changes, apply } = await setUpRun({ 'a.txt': 'two\n' }, { code: 'PATCH_REJECTED', message: 'no' });
  await expect(apply(id)).rejects.toMatchObject({ code: 'PATCH_REJECTED' });
  expect(read(user.root, 'a.txt')).toBe('one\n');
  expect((await apply(changes.patch_file)).data.files).toEqual(changes.files);
});

test("a failed run's patch is applied with a warning", async () => {
  const { id, apply } = await setUpRun({ 'a.txt': 'two\n' }, { code: 'TIMEOUT', message: 'late' });
  expect((await apply(id)).warnings).toMatchObject([{ code: 'RUN_FAILED' }]);
});

test('a run without changes, an unknown run and a missing file are told apart', async () => {
  const { id, apply } = await setUpRun({});
  const codes = await Promise.all(
    [id, 'unknown', 'absent.patch'].map((source) => apply(source).catch(({ code }) => code)),
  );
  expect(codes).toEqual(['NO_CHANGES', 'RUN_NOT_FOUND', 'USAGE']);
});

test('a patch past the limit is refused unread', async () => {
  const { user, apply } = await setUpRun({});
  write(user.root, { 'huge.patch': '' });
  truncateSync(`${user.root}/huge.patch`, 2 ** 33);
  await expect(apply('huge.patch')).rejects.toMatchObject({ code: 'INPUT_TOO_LARGE' });
});

const DIFF = '--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+two\n';

test.each([
  ['a byte order mark', `\ufeff${DIFF}`],
  ['no last line break', DIFF.trimEnd()],
  ['UTF-16 and CRLF', Buffer.from(`\ufeff${DIFF.replaceAll('\n', '\r\n')}`, 'utf16le')],
])('a patch saved with %s applies', async (_, content) => {
  const { user, apply } = await setUpRun({});
  write(user.root, { 'saved.patch': content, 'empty.patch': '' });
  await apply('saved.patch');
  expect(read(user.root, 'a.txt')).toBe('two\n');
  await expect(apply('empty.patch')).rejects.toMatchObject({ code: 'NO_CHANGES' });
});
