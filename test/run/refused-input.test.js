import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/result/limits.ts';
import { machine } from '../support/cli.js';

const QUESTION = 'explain parse.js';

test.each([
  ['task', ['--task-file']],
  ['context', [QUESTION, '--context']],
  ['instructions', [QUESTION, '--instructions']],
  ['config', [QUESTION, '--config']],
  ['schema', [QUESTION, '--output-schema']],
  ['image', [QUESTION, '--image']],
])('a file past the %s limit is refused before any request', async (limit, words) => {
  const user = await machine({ script: ['Fine.'], git: false, files: { large: '' } });
  truncateSync(join(user.project, 'large'), LIMITS[limit] + 1);
  const { error } = await user.cli(['run', ...words, 'large', '--json']);
  expect([error.code, user.relay.requests]).toEqual(['INPUT_TOO_LARGE', []]);
  expect(error.message).toContain(`${limit} limit`);
});

test.each([
  ['endless context', 'yes | "$@"', ['run', QUESTION], 'INPUT_TOO_LARGE'],
  ['an endless value', 'yes | "$@"', ['config', 'set', 'gateway.api_key', '-'], 'INPUT_TOO_LARGE'],
  ['a second task on stdin', 'echo explain it | "$@"', ['run', QUESTION, '--task-file', '-'], 'USAGE'],
  ['a timeout that no timer can hold', '"$@"', ['run', QUESTION, '--timeout', '99999999'], 'USAGE'],
  ['a deleted working directory', 'mkdir gone && cd gone && rmdir ../gone && "$@"', ['run', QUESTION], 'USAGE'],
  ['a TMPDIR that is a file', 'TMPDIR=$PWD/parse.js "$@"', ['run', QUESTION], 'NOT_READY'],
])('%s is refused with a result', async (_, shell, words, code) => {
  const user = await machine({ script: ['Fine.'], git: false });
  expect((await user.cli([...words, '--json'], { shell })).error.code).toBe(code);
});
