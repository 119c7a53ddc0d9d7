import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, KEY } from '../support/cli.js';
import { batchUser, edit, idOf, idsUpTo, question } from './tasks.js';

const editOnce = (request, requests) =>
  requests.filter((each) => idOf(each) === idOf(request)).length === 1
    ? { shell: `echo '// ${idOf(request)}' >> parse.js` }
    : `Done with ${KEY}.`;
const codes = ({ results }) => results.map(({ error }) => error?.code ?? null);

test('each editing task has its own workspace, and a failure leaves the others alone', async () => {
  const tasks = [edit('t1', { agent: 'codex' }), edit('t2', { verify: 'false', max_iterations: 0 }), edit('t3')];
  const user = await batchUser(tasks, { script: editOnce });
  const { code, error, data, stderr } = await user.batch();

  expect([code, error.code]).toEqual([1, 'TESTS_FAILED']);
  expect(data.results.map(({ id, ok }) => [id, ok])).toEqual([
    ['t1', true],
    ['t2', false],
    ['t3', true],
  ]);
  for (const { id, data: run } of data.results) {
    expect(run.changes.patch_file).toBe(join(user.out, `${id}.patch`));
    expect(readFileSync(run.changes.patch_file, 'utf8').match(/^\+\/\/.*/gm)).toEqual([`+// ${id}`]);
    expect(readFileSync(join(user.out, `${id}.json`), 'utf8')).not.toContain(KEY);
  }
  expect(user.git('status', '--porcelain')).toBe('');
  expect(stderr).toMatch(/^\[3\/3\] t\d: /m);

  rmSync(join(user.out, 't3.patch'));
  expect((await user.preview()).data.summary).toMatchObject({ skipped: 1, planned: 2 });
});

test('20 tasks killed half-way are finished by a second call, and none is done twice', async () => {
  const ids = idsUpTo(20);
  let stalls = true;
  const answered = [];
  const script = (request) => {
    if (stalls && answered.length >= 10) return { hang: true };
    answered.push(idOf(request));
    return `About ${idOf(request)}.`;
  };
  const user = await batchUser(
    ids.map((id, at) => question(id, { agent: at % 2 ? 'claude' : 'codex' })),
    { script },
  );
  const { child, done } = user.startBatch('--concurrency', '2');
  await eventually(() => user.relay.requests.length).toBe(12);
  expect((await user.batch()).error.code).toBe('WORKSPACE_BUSY');
  child.kill('SIGKILL');
  await done;
  expect(user.stored()).toHaveLength(10);

  stalls = false;
  const { code, data } = await user.batch();
  expect(code).toBe(0);
  expect(data.summary).toMatchObject({ total: 20, skipped: 10, succeeded: 10 });
  expect(data.results.map((result) => result.data.answer)).toEqual(ids.map((id) => `About ${id}.`));
  expect(answered.toSorted()).toEqual(ids.toSorted());
}, 180_000);

test('a task is done again when its text or its input file changes, but not for a higher limit', async () => {
  const tasks = [question('t1'), question('t2', { context: 'log.txt' }), question('t3')];
  const user = await batchUser(tasks, { script: ['Fine.'], files: { 'log.txt': 'one' } });
  await user.batch('--agent', 'codex');
  user.write({ 'log.txt': 'two' });
  user.rewrite([{ ...tasks[0], timeout: 500 }, tasks[1], { ...tasks[2], task: 'explain it all' }]);

  const { data } = await user.preview('--agent', 'codex');
  expect(data.results.map((result) => result.data.status)).toEqual(['succeeded', 'planned', 'planned']);
});

test('three shards cover every task exactly once, and merge names what is missing', async () => {
  const ids = idsUpTo(7);
  const user = await batchUser(
    ids.map((id) => question(id)),
    { script: ['Fine.'] },
  );
  const dirs = [1, 2, 3].map((shard) => join(user.dir, `shard-${shard}`));
  const shards = await Promise.all(
    dirs.map((dir, at) => user.batch('--shard', `${at + 1}/3`, '--out', dir, '--agent', 'codex')),
  );
  const parts = shards.map(({ data }) => data.results.map(({ id }) => id));
  expect(parts.every((part) => part.length > 0)).toBe(true);
  expect(user.asked().toSorted()).toEqual(ids);

  const whole = await user.cli(['batch', 'merge', ...dirs, '--json']);
  expect([whole.code, whole.data.missing, whole.data.results.map(({ id }) => id)]).toEqual([0, [], ids]);
  const partial = await user.cli(['batch', 'merge', dirs[0], dirs[2], '--json']);
  expect([partial.error.code, partial.data.missing]).toEqual(['RUN_NOT_FOUND', parts[1]]);

  user.rewrite(ids.toReversed().map((id) => question(id)));
  expect((await user.preview('--shard', '2/3')).data.results.map(({ id }) => id)).toEqual(parts[1].toReversed());
});

test('a refused key stops the tasks in progress and starts no others', async () => {
  const script = async (request, requests) => {
    if (idOf(request) === 't1') return { hang: true };
    await eventually(() => requests.map(idOf)).toContain('t1');
    return { status: 401, message: 'invalid api key' };
  };
  const user = await batchUser(
    idsUpTo(4).map((id) => question(id)),
    { script },
  );
  const { code, data } = await user.batch('--concurrency', '2');

  expect(code).toBe(4);
  expect(codes(data)).toEqual(['CANCELLED', 'AUTH_FAILED', 'AUTH_FAILED', 'AUTH_FAILED']);
  expect(data.summary).toMatchObject({ failed: 2, not_run: 2 });
  expect(new Set(user.asked())).toEqual(new Set(['t1', 't2']));
});

test('tasks share the key that a command prints, and one renewal of it', async () => {
  const script = ({ headers }) =>
    JSON.stringify(headers).includes('printed-key-2') ? 'It is printed-key-2.' : { status: 401 };
  const config = { gateway: { api_key_command: 'echo >> calls; echo printed-key-$(grep -c "" calls)' } };
  const user = await batchUser(
    idsUpTo(3).map((id) => question(id)),
    { script, config },
  );
  const { data } = await user.batch('--concurrency', '2');

  expect(data.results.map((result) => result.data?.answer)).toEqual(Array(3).fill('It is [redacted].'));
  expect(user.read('../home/calls')).toBe('\n\n');
});

test('one budget covers all tasks', async () => {
  const user = await batchUser(
    idsUpTo(4).map((id) => question(id, { tier: 'standard' })),
    { script: ['Fine.'] },
  );
  const { code, data } = await user.batch('--concurrency', '1', '--budget', '0.005');

  expect(code).toBe(1);
  expect(codes(data)).toEqual([null, null, 'BUDGET_EXCEEDED', 'BUDGET_EXCEEDED']);
  expect(data.spent.cost_usd).toBe(0.006);
  expect(user.asked()).toEqual(['t1', 't2']);
});

test("one task's rate limit holds back another task's next request", async () => {
  let progress = '';
  // The refusal asks for a longer wait than the test lasts; t2 has a tool's result to send meanwhile.
  const script = async (request, requests) => {
    if (idOf(request) === 't1') {
      await eventually(() => requests.map(idOf)).toContain('t2');
      return { status: 429, headers: { 'retry-after': '59' } };
    }
    await eventually(() => progress).toMatch(/t1: ! .*retry 1/);
    return { shell: 'true' };
  };
  const tasks = [question('t1'), question('t2'), question('t3', { tier: 'premium' })];
  const user = await batchUser(tasks, {
    // t3 uses another model, which is not held back: its three turns after the refusal are the clock.
    script: async (request, requests) => {
      if (idOf(request) !== 't3') return script(request, requests);
      await eventually(() => progress).toMatch(/t1: ! .*retry 1/);
      return requests.filter((each) => idOf(each) === 't3').length < 4 ? { shell: 'true' } : 'Fine.';
    },
  });
  const { child, done } = user.startBatch('--agent', 'claude');
  child.stderr.on('data', (chunk) => {
    progress += chunk;
  });
  await eventually(() => progress).toContain('t3: succeeded');
  child.kill('SIGTERM');
  const { code, data } = await done;

  expect(
    user
      .asked()
      .filter((id) => id !== 't3')
      .toSorted(),
  ).toEqual(['t1', 't2']);
  expect([code, codes(data)]).toEqual([143, ['CANCELLED', 'CANCELLED', null]]);
});

test('a skill runs with its inputs, and results in the project stay out of git', async () => {
  const skill =
    'name: greet\ndescription: Greets\ncapability: explain\ninputs: { who: {}, words: {} }\nprompt_template: Greet {{who}} in {{words}} words.\n';
  const batch = {
    defaults: { skill: 'greet', input: { words: 3 } },
    tasks: [{ id: 't1', input: { who: 'the parser' } }],
  };
  const user = await batchUser(batch, { script: ['Helo.'], files: { '.cli-switch/skills/greet.yaml': skill } });
  const { code, stdout } = await user.cli(['batch', user.file, '--out', 'results']);

  expect(stdout).toMatch(/^t1 +succeeded/);
  expect(code).toBe(0);
  expect(user.relay.requests[0].text).toContain('Greet the parser in 3 words.');
  expect(user.git('status', '--porcelain')).toBe('');

  user.git('add', '-f', 'results');
  expect((await user.batch('--out', 'results')).error.code).toBe('PROJECT_UNTRUSTED');
  expect((await user.batch('--out', 'results', '--trust-file')).data.summary.skipped).toBe(1);
});
