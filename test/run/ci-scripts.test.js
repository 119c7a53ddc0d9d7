import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { machine } from '../support/cli.js';

const TASK = 'add input validation to parse.js';
const EDIT = [{ shell: 'echo checked >> parse.js' }, { text: 'Done.' }];
const ROLL_BACK = ['--agent', 'claude', '--verify', 'false', '--max-iterations', '0', '--rollback'];

test('a log that tee writes in the checkout is no change, and outlives a rollback', async () => {
  const user = await machine({ script: EDIT });
  const { data } = await user.run(TASK, ROLL_BACK, { shell: '{ "$@" 2>&1 >&3 | cat | tee run.log >&2; } 3>&1' });
  expect(data.changes).toMatchObject({ delivery: 'rolled_back', files: [{ path: 'parse.js' }] });
  expect(user.read('run.log')).toMatch(/write succeeded.*error: the tests failed/s);
});

test('a follow-up is told that the earlier edits were rolled back', async () => {
  const user = await machine({ script: [...EDIT, ...EDIT] });
  await user.run(TASK, ROLL_BACK);
  await user.run('try again', ['--continue']);
  expect(JSON.stringify(user.relay.requests[2].body)).toContain('changed, then rolled back: parse.js');
});

test('an agent that is reached through two links starts in the sandbox', async () => {
  const user = await machine({ script: EDIT });
  mkdirSync(`${user.home}/tools`);
  renameSync(`${user.bin}/claude`, `${user.home}/tools/claude`);
  symlinkSync('../home/tools/claude', `${user.bin}/claude`);
  expect((await user.run(TASK, ['--agent', 'claude', '--sandbox', 'required'])).error).toBeNull();
});

test.each([
  [['--verify', 'make', 'test'], 'unexpected argument "test"'],
  [['--patch-file', '-'], '--patch-file cannot be -'],
  [['--events', '-'], '--events cannot be -'],
])('%j is refused rather than misread', async (flags, message) => {
  const user = await machine();
  expect((await user.plan(TASK, flags)).error).toMatchObject({
    code: 'USAGE',
    message: expect.stringContaining(message),
  });
});

test('a review flag on a task that asks for edits warns that nothing is edited', async () => {
  const user = await machine();
  const codes = async (task) => (await user.plan(task, ['--fail-on', 'high'])).warnings.map(({ code }) => code);
  expect(await codes(TASK)).toContain('REVIEW_ONLY');
  expect(await codes('review this branch')).not.toContain('REVIEW_ONLY');
});
