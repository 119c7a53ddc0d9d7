import { expect, test } from 'vitest';
import { newRunId } from '../../src/history/store.ts';
import { GLOBAL, newUser } from '../config/user.js';
import { FIXTURE, idOn, listed, store } from './stored-runs.js';

const ID = '20270102-120000-000abcdefg';
const withRecord = (text) => newUser({ [`../home/.cli-switch/runs/${ID}/run.json`]: text });

test('a format 1 run keeps opening', async () => {
  const user = withRecord(FIXTURE);
  for (const typed of [ID, '20270102-12', 'abcdefg'])
    expect((await user.json(['runs', 'show', typed])).data).toMatchObject(JSON.parse(FIXTURE));
  expect((await user.text(['runs', 'show', ID])).stdout).toContain('It parses dates.');
  expect((await user.text(['runs'])).stdout).toMatch(/succeeded +claude-code +4.1 s +\$0.2500 +explain parse.js/);
});

test.each([
  ['{ "format": 2 }', 'newer_format', 'newer version'],
  [FIXTURE.slice(0, 14), 'damaged', 'damaged'],
])('the record %j is listed, and says why it does not open', async (text, status, cause) => {
  const user = withRecord(text);
  expect(await listed(user)).toMatchObject([{ run_id: ID, status }]);
  expect((await user.json(['runs', 'show', ID])).error.message).toContain(cause);
  expect((await user.json(['usage'])).warnings[0].code).toBe('RUNS_UNCOUNTED');
});

test('an unknown or ambiguous id is not found', async () => {
  const user = newUser();
  for (const day of [1, 2]) store(user, idOn(day));
  for (const typed of ['nothing', '../..', '2020'])
    expect(await user.json(['runs', 'show', typed])).toMatchObject({ exitCode: 2, error: { code: 'RUN_NOT_FOUND' } });
});

test('list filters, and show finds the last run of this project', async () => {
  const user = newUser();
  const failed = store(user, idOn(1), (data) => Object.assign(data, { status: 'failed' }));
  const other = store(user, newRunId(), (data, run) => {
    run.project_root = '/elsewhere';
    data.route.capability = 'refactor';
    data.steps[0].agent = 'codex';
  });
  const ids = async (flags) => (await listed(user, ...flags.split(' '))).map((run) => run.run_id);
  for (const flags of ['--status failed', '--project']) expect(await ids(flags)).toEqual([failed]);
  for (const flags of ['--limit 1', '--since 7d', '--since 2020-01-02', '--agent Codex', '--capability refactor'])
    expect(await ids(flags)).toEqual([other]);
  expect((await user.json(['runs', 'show'])).data.dir).toContain(failed);
  expect((await user.json(['runs', 'list', '--since', 'soon'])).error.code).toBe('USAGE');
});

test('prune follows its flags, or else the config', async () => {
  const user = newUser({ [GLOBAL]: 'history: { max_runs: 1, max_days: 100000 }' });
  const ids = [1, 3, 5, 7].map((day) => store(user, idOn(day)));
  const prune = async (...flags) => (await user.json(['runs', 'prune', ...flags])).data.removed;
  expect(await prune('--all', '--dry-run')).toEqual(ids);
  expect(await prune('--older-than', '2020-01-02')).toEqual([ids[0]]);
  expect(await prune('--keep', '2')).toEqual([ids[1]]);
  expect(await prune()).toEqual([ids[2]]);
});

test('usage counts each step, and an unknown cost is never zero', async () => {
  const user = newUser();
  expect((await user.json(['usage'])).data.total).toMatchObject({ runs: 0, cost_usd: null });
  store(user, newRunId(), ({ steps }) => {
    const usage = { ...steps[0].usage, cost_usd: null, cost_source: null };
    steps.push({ ...steps[0], agent: 'codex', model: 'local', started_at: '2027-01-03T00:00:01.000Z', usage });
    steps.push({ ...steps[0], role: 'test', agent: null, model: null, usage: null });
  });
  const { total, by } = (await user.json(['usage'])).data;
  expect(total).toMatchObject({
    runs: 1,
    steps: 2,
    input_tokens: 2400,
    cost_usd: null,
    known_cost_usd: 0.25,
    unpriced_steps: 1,
  });
  expect(by.agent).toMatchObject([
    { name: 'claude-code', cost_usd: 0.25 },
    { name: 'codex', cost_usd: null, known_cost_usd: null },
  ]);
  expect(by.day.map(({ name }) => name)).toEqual(['2027-01-02', '2027-01-03']);
  expect((await user.text(['usage', '--by', 'model'])).stdout).toMatch(
    /local .* unknown\n[\s\S]*total .* \$0.2500 \+ unknown/,
  );
});
