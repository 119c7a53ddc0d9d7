import { expect, test } from 'vitest';
import commands from '../../cmd/commands/apply.ts';
import { newRunId, openRecord } from '../../src/history/store.ts';
import { read, setUp } from './repository.js';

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
