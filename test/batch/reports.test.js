import { expect, test } from 'vitest';
import { expectInert, readSarif, readXml } from '../ci/readers.js';
import { commandsIn, HOSTILE, runnerStep } from '../ci/runner.js';
import { reject } from '../support/scripts.js';
import { batchUser, idOf, question } from './tasks.js';

const FORMATS = ['markdown', 'junit', 'sarif'];
const reports = (name) => FORMATS.flatMap((format) => ['--report', `${format}=../${name}.${format}`]);

test('a batch and its merge report on every task, to files and to GitHub', async () => {
  const replies = { t1: HOSTILE, t2: reject(), t3: { status: 404, message: 'model not found' } };
  const tasks = [question('t1'), question('t2', { capability: 'review_code' }), question('t3')];
  const user = await batchUser(tasks, { agents: ['claude'], script: (request) => replies[idOf(request)] });
  const step = runnerStep(user);
  const { stderr } = await user.cli(['batch', user.file, '--out', user.out, ...reports('batch')], { env: step.env });

  expect(step.summary()).toMatch(/2 of 3 tasks succeeded.*t3: failed.*t1: succeeded.*forged.*t2: changes requested/s);
  expectInert(step.summary());
  expect(user.read('../batch.markdown').trim()).toBe(step.summary().trim());
  expect(step.outputs()).toMatchObject({ status: 'failed', 'error-code': 'MODEL_NOT_FOUND' });
  expect(commandsIn(stderr)).toMatchObject([{ name: 'error' }, { file: 'parse.js', text: 't2: Null crashes it.' }]);
  expect(readXml(user.read('../batch.junit')).filter(({ tests }) => tests)).toMatchObject([
    { tests: '5', failures: '2', errors: '1' },
    { name: 'cli-switch.t1', failures: '0', errors: '0' },
    { name: 'cli-switch.t2', failures: '2' },
    { name: 'cli-switch.t3', errors: '1' },
  ]);
  expect(readSarif(user.read('../batch.sarif'))).toMatchObject({
    invocations: [{ executionSuccessful: false }],
    results: [{ ruleId: 'finding' }, { ruleId: 'run-failed' }],
  });

  await user.cli(['batch', 'merge', user.out, ...reports('merge')]);
  for (const format of FORMATS) expect(user.read(`../merge.${format}`)).toBe(user.read(`../batch.${format}`));
});

test('a report cannot replace the batch file', async () => {
  const user = await batchUser([question('t1')]);
  const { error } = await user.batch('--report', `junit=${user.file}`);
  expect([error.code, user.read('../tasks.yaml')]).toEqual(['USAGE', expect.stringContaining('t1')]);
});
