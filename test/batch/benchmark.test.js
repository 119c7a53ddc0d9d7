import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { machine, writeFiles } from '../support/cli.js';
import { ROOT } from '../support/paths.js';
import { hasUsedTool, solve } from './benchmark-solutions.js';

const CAPABILITIES = JSON.parse(readFileSync(`${ROOT}schema/vocabulary.json`, 'utf8')).definitions.capability.enum;
const OWN_TASK = {
  capability: 'fix_error',
  task: 'Fix the greeting.',
  files: { 'greeting.txt': 'helo\n', 'check.sh': 'grep -qx hello greeting.txt\n' },
  edits: ['greeting.txt'],
  check: 'sh check.sh',
};

const benchmark = (user, ...flags) => user.cli(['benchmark', '--json', ...flags]);
const addTask = (user, task) => writeFiles(user.home, { '.cli-switch/benchmark/greeting.yaml': JSON.stringify(task) });

test('by default it shows a route for every capability, and spends and writes nothing', async () => {
  const user = await machine({ script: ['No.'] });
  const { code, data } = await benchmark(user, '--tiers', 'Economy,premium');

  expect(code).toBe(0);
  expect(data.tasks.map(({ capability }) => capability).toSorted()).toEqual(CAPABILITIES.toSorted());
  expect(data).toMatchObject({ ready: true, runs: CAPABILITIES.length * 4 });
  expect(user.relay.requests).toEqual([]);
  expect(existsSync(join(user.home, '.cli-switch'))).toBe(false);

  const bare = await machine({ agents: [], git: false });
  expect((await bare.cli(['benchmark'])).stdout).toMatch(/fix-ranges +fix_error.*--live is not ready/s);
  expect((await benchmark(bare, '--live')).code).toBe(3);
});

test('each built-in check passes a right solution and fails a near miss, and the best routes are saved', async () => {
  const user = await machine({
    script: (request) => solve(request, request.protocol === 'responses' ? 'right' : 'wrong'),
    // The project's own commands and instructions are not the tasks'.
    files: {
      '.cli-switch.yaml': 'execution: { setup_command: exit 1 }\nloop: { verify_command: exit 1 }\n',
      'AGENTS.md': 'Own rules.',
    },
  });
  const { code, data } = await benchmark(user, '--live', '--save', 'global');

  expect(data.trials.map(({ task, agent, outcome, error }) => [task, agent, outcome, error])).toEqual(
    data.trials.map(({ task, agent }) => [task, agent, agent === 'codex' ? 'passed' : 'failed', null]),
  );
  expect(code).toBe(0);
  expect(data.scores).toMatchObject([
    { agent: 'codex', passed: 9, pass_rate: 1 },
    { agent: 'claude-code', failed: 9, pass_rate: 0 },
  ]);
  expect(data.scores.reduce((sum, score) => sum + 9 * score.mean_cost_usd, 0)).toBeCloseTo(data.spent.cost_usd, 6);
  expect(user.relay.requests.filter(({ text }) => text.includes('Own rules.'))).toEqual([]);
  expect(user.git('status', '--porcelain')).toBe('');
  expect(data.saved.map(({ key }) => key).toSorted()).toEqual(
    CAPABILITIES.map((capability) => `routing.capability_agent_override.${capability}`).toSorted(),
  );
  expect((await user.plan('refactor parse.js')).data.route.reasons).toContain(
    'agent codex: set by routing.capability_agent_override.refactor',
  );
}, 180_000);

test('editing the check does not pass it, and the check runs in the sandbox without the key', async () => {
  const user = await machine({
    script: (request) =>
      hasUsedTool(request)
        ? 'Done.'
        : { shell: request.protocol === 'messages' ? 'echo true > check.sh' : 'echo hello > greeting.txt' },
  });
  writeFiles(user.home, { 'private.txt': 'mine' });
  addTask(user, { ...OWN_TASK, check: `test ! -e ${user.home}/private.txt\ntest -z "$SWITCH_API_KEY"\nsh check.sh` });
  const { code, stdout } = await user.cli(['benchmark', 'greeting', '--live']);

  expect(code).toBe(0);
  expect(stdout).toMatch(/^codex .* 1\/1 .*\nclaude-code .* 0\/1 /m);
  expect(stdout).toMatch(/^failed +greeting +claude-code +standard +the check failed/m);
});

test('of two tiers that pass, the cheaper is saved', async () => {
  const user = await machine({ script: (request) => solve(request, 'right') });
  const { data } = await benchmark(
    user,
    'explain',
    '--live',
    '--agents',
    'codex',
    '--tiers',
    'premium,economy',
    '--save',
    'project',
  );

  expect(data.saved).toMatchObject([{ key: 'routing.capability_tier_override.explain', value: 'economy' }]);
  expect(user.read('.cli-switch.yaml')).toContain('explain: economy');
});

test("a relay's failure is not counted against the agent, lets no other step in, and saves nothing", async () => {
  const user = await machine({
    script: (request) =>
      request.protocol === 'messages' ? { status: 402, message: 'insufficient credits' } : solve(request, 'right'),
    config: { routing: { fallback: ['codex'] } },
  });
  const { error, data } = await benchmark(user, 'run_tests', '--live', '--save', 'global');

  expect(error.code).toBe('QUOTA_EXCEEDED');
  expect(data.scores).toMatchObject([
    { agent: 'codex', pass_rate: 1 },
    { agent: 'claude-code', unmeasured: 1, pass_rate: null },
  ]);
  expect(data.saved).toEqual([]);
});

test.each([
  [{ check: 'true' }, /passes before any work is done/],
  [{ check: 'no-such-runner' }, /cannot run/],
  [{ edits: [] }, /edits is missing/],
  [{ files: { '../outside': '' } }, /not a path inside the project/],
])('a faulty task spends nothing: %j', async (fault, message) => {
  const user = await machine({ script: ['No.'], git: false });
  addTask(user, { ...OWN_TASK, ...fault });
  const { error } = await benchmark(user, '--live', '--suite', join(user.home, '.cli-switch/benchmark'));

  expect(error).toMatchObject({ code: 'CONFIG_INVALID', message: expect.stringMatching(message) });
  expect(user.relay.requests).toEqual([]);
});
