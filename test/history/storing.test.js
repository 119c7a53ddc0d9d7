import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { newRunId, openRecord, typicalCost } from '../../src/history/store.ts';
import { newUser } from '../config/user.js';
import { idOn, KEEP_ALL, listed, sampleRun, store } from './stored-runs.js';

const statuses = async (user) => (await listed(user)).map(({ status }) => status);

/** Arguments for a Node process that opens a record, then runs `rest`. */
function recorder(user, rest) {
  const outfile = user.path('../store.cjs');
  const entry = fileURLToPath(new URL('../../src/history/store.ts', import.meta.url));
  buildSync({ entryPoints: [entry], bundle: true, platform: 'node', outfile });
  const open = `const store = require(process.argv[1]), record = store.openRecord(process.argv[2], store.newRunId(), {});`;
  return ['-e', open + rest, outfile, user.home];
}

test('ids are unique and valid in a branch name', () => {
  const ids = Array.from({ length: 1000 }, newRunId);
  expect(new Set(ids).size).toBe(1000);
  newUser().git('check-ref-format', '--branch', `cli-switch/${ids[0]}`);
});

test('a record is private, and hidden from a repository around it', () => {
  const user = newUser();
  mkdirSync(user.path('state'));
  const record = openRecord(user.path('state'), newRunId(), user.env);
  for (const line of ['{"a":1}', '{"a":2}\n']) record.appendEvent(line);
  writeFileSync(record.patchFile, 'patch');
  record.save(sampleRun(user), KEEP_ALL);
  const modes = ['.', ...readdirSync(record.dir)].map((name) => [name, statSync(join(record.dir, name)).mode & 0o777]);
  expect(Object.fromEntries(modes)).toEqual({
    '.': 0o700,
    'changes.patch': 0o600,
    'events.jsonl': 0o600,
    'run.json': 0o600,
  });
  expect(readFileSync(join(record.dir, 'events.jsonl'), 'utf8')).toBe('{"a":1}\n{"a":2}\n');
  expect(user.git('status', '--short')).toBe('');
});

test('a home that cannot be written gives a temporary record', () => {
  const user = newUser({ blocked: '' });
  const record = openRecord(user.path('blocked/home'), newRunId(), { TMPDIR: user.env.HOME });
  record.save(sampleRun(user), KEEP_ALL);
  expect(record.stored).toBe(false);
  expect(record.dir.startsWith(user.env.HOME)).toBe(true);
  expect(readdirSync(record.dir)).toEqual(['run.json']);
});

test('a killed run is interrupted and can go; a live one stays', async () => {
  const user = newUser();
  openRecord(user.home, idOn(1), user.env);
  spawnSync(process.execPath, recorder(user, 'process.kill(process.pid, "SIGKILL")'));
  expect(await statuses(user)).toEqual(['interrupted', 'running']);
  await user.json(['runs', 'prune', '--all']);
  expect(await statuses(user)).toEqual(['running']);
});

test('saving removes the runs beyond the limits, but never the one being saved', async () => {
  const user = newUser();
  const ids = [2, 3, 4].map((day) => store(user, idOn(day), undefined, { ...KEEP_ALL, max_runs: 2 }));
  expect((await listed(user)).map((run) => run.run_id)).toEqual([ids[2], ids[1]]);
  const slow = store(user, idOn(1), undefined, { max_runs: 2, max_days: 1 });
  expect((await listed(user)).map((run) => run.run_id)).toEqual([slow]);
});

test('concurrent runs all store whole records', async () => {
  const user = newUser();
  const args = recorder(user, `record.save(${JSON.stringify(sampleRun(user))}, ${JSON.stringify(KEEP_ALL)})`);
  await Promise.all(Array.from({ length: 8 }, () => execa(process.execPath, args)));
  expect(await statuses(user)).toEqual(Array(8).fill('succeeded'));
});

test('a run counts towards the typical cost when the relay names its model differently', () => {
  const user = newUser();
  store(user, newRunId(), (data) => {
    data.usage.cost_usd = 3;
    for (const step of data.steps) step.model = `${data.route.model}-20270101`;
  });
  expect(typicalCost(user.home, sampleRun(user).result.data.route)).toBe(3);
});

test('the typical cost is the median of the known ones', () => {
  const user = newUser();
  const { route } = sampleRun(user).result.data;
  expect(typicalCost(user.home, route)).toBe(null);
  for (const cost of [10, null, 1, 2]) store(user, newRunId(), (data) => Object.assign(data.usage, { cost_usd: cost }));
  expect(typicalCost(user.home, route)).toBe(2);
  expect(typicalCost(user.home, { ...route, capability: 'refactor' })).toBe(null);
});
