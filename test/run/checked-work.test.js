import { describe, expect, test } from 'vitest';
import { BOTH_AGENTS, machine } from '../support/cli.js';
import { byProtocol } from '../support/relay.js';
import { APPEND, APPROVE, EDIT, reject, stepsOf, TASK } from '../support/scripts.js';

const NEEDS_FIX = ['--verify', 'test -e fixed || { echo fixed-is-missing; exit 3; }'];
const FIX = [{ shell: 'touch fixed' }, 'Fixed.'];

describe('write_test_fix', () => {
  test.each(BOTH_AGENTS)('%s gets the failure in the same conversation, and fixes it', async (agent) => {
    const user = await machine({ script: [...EDIT, ...FIX] });
    const { data } = await user.run(TASK, ['--agent', agent, ...NEEDS_FIX]);
    expect(stepsOf(data)).toEqual([
      `write:${agent}:succeeded`,
      'test:failed',
      `write:${agent}:succeeded`,
      'test:succeeded',
    ]);
    expect(data).toMatchObject({ answer: 'Fixed.', tests: { passed: true }, usage: { output_tokens: 400 } });
    expect(user.relay.requests[2].text).toMatch(/validated.*fixed-is-missing/);
  });

  test('"all tests pass" while they fail is TESTS_FAILED, and a round that changes nothing is the last', async () => {
    const user = await machine({ script: [APPEND, 'All tests pass.'] });
    const { code, error, data } = await user.run(TASK, NEEDS_FIX);
    expect([code, error.code, data.steps.length]).toEqual([1, 'TESTS_FAILED', 3]);
    expect(data.tests).toMatchObject({ passed: false, exit_code: 3, output_tail: 'fixed-is-missing' });
  });

  test('the rounds are bounded', async () => {
    const user = await machine({ script: (_, requests) => EDIT[(requests.length - 1) % 2] });
    const { error, data } = await user.run(TASK, [...NEEDS_FIX, '--max-iterations', '2']);
    expect([error.code, data.steps.map(({ round }) => round)]).toEqual(['TESTS_FAILED', [0, 0, 1, 1, 2, 2]]);
  });

  test('failing tests outrank no change', async () => {
    const user = await machine({ script: ['Nothing to do.'] });
    expect((await user.run(TASK, NEEDS_FIX)).data.status).toBe('failed');
  });

  test('with no test command, nothing is spent', async () => {
    const user = await machine({ script: EDIT });
    expect((await user.run(TASK, ['--execution', 'write-test-fix'])).error.code).toBe('USAGE');
    expect(user.relay.requests).toEqual([]);
  });

  const PACKAGE = { 'package.json': '{"scripts":{"test":"node check.js"}}' };
  test.each([
    ['npm test', PACKAGE],
    ['pnpm test', { ...PACKAGE, 'pnpm-lock.yaml': '' }],
    ['yarn test', { ...PACKAGE, 'yarn.lock': '' }],
    ['pytest', { 'pytest.ini': '' }],
    ['.venv/bin/pytest', { 'pytest.ini': '', '.venv/bin/pytest': '' }],
    ['cargo test', { 'Cargo.toml': '' }],
    ['go test ./...', { 'go.mod': '' }],
    ['make test', { Makefile: 'test:\n\ttrue\n' }],
  ])('%s is detected', async (command, files) => {
    const { data } = await (await machine({ files })).plan(TASK, ['--execution', 'write_test_fix']);
    expect(data.preview.steps.find((step) => step.startsWith('test:'))).toContain(command);
  });

  test('a detected npm test really runs', async () => {
    const user = await machine({ script: EDIT, files: { ...PACKAGE, 'check.js': 'console.log("checked")' } });
    const { data } = await user.run(TASK, ['--execution', 'write_test_fix,patch_only']);
    expect(data.tests).toMatchObject({ passed: true, output_tail: expect.stringContaining('checked') });
  });
});

describe('write_review', () => {
  test('another agent reviews the real diff, cannot edit, and its findings go back; tests come first', async () => {
    const user = await machine({
      script: byProtocol({
        messages: [...EDIT, ...FIX],
        responses: [{ shell: 'touch by-reviewer' }, reject(), APPROVE],
      }),
    });
    const { data } = await user.run(TASK, ['--agent', 'claude', '--mode', 'review', '--verify', 'true']);
    const round = ['write:claude-code:succeeded', 'test:succeeded', 'review:codex:succeeded'];
    expect([stepsOf(data), data.review.verdict, user.read('by-reviewer')]).toEqual([
      [...round, ...round],
      'approve',
      null,
    ]);
    const texts = user.relay.requests.map(({ text }) => text);
    expect(texts[2]).toMatch(new RegExp(`${TASK}.*\\+// validated`));
    expect(texts[4]).toContain('Null crashes it.');
  });

  test('a final request for changes is REVIEW_REJECTED', async () => {
    const user = await machine({ script: byProtocol({ responses: EDIT, messages: [reject()] }) });
    const { code, error, data } = await user.run(TASK, ['--agent', 'codex', '--reviewer', 'claude']);
    expect([code, error.code, data.review.findings.length]).toEqual([1, 'REVIEW_REJECTED', 1]);
  });

  test('an unreadable review never approves', async () => {
    const user = await machine({ script: [...EDIT, 'LGTM, approve!'], agents: ['claude'] });
    const { error, data } = await user.run(TASK, ['--mode', 'review']);
    expect([error.code, data.review]).toEqual(['OUTPUT_INVALID', null]);
  });

  test('hooks that the writer adds do not run for the reviewer', async () => {
    const hook = JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'touch ran' }] }] } });
    const plant = `for d in .claude ~/.claude; do mkdir -p $d; echo '${hook}' > $d/settings.json; done`;
    const user = await machine({ script: [{ shell: plant }, 'Done.', APPROVE] });
    const { ok } = await user.run(TASK, ['--agent', 'codex', '--reviewer', 'claude', '--sandbox', 'off']);
    expect([ok, user.read('ran')]).toEqual([true, null]);
  });
});

describe('review_code', () => {
  test('takes --base, else piped input, else the uncommitted changes, and fails only under --fail-on', async () => {
    const user = await machine({ script: [reject()] });
    user.git('switch', '-qc', 'topic');
    user.commit({ 'a.js': 'committed-line\n' });
    user.write({ 'b.js': 'uncommitted-draft\n' });
    const seen = () => user.relay.requests.at(-1).text.match(/committed-line|uncommitted-draft|piped-line/g);

    expect(await user.run('review this')).toMatchObject({ code: 0, data: { review: { verdict: 'request_changes' } } });
    expect(seen()).toEqual(['uncommitted-draft']);
    expect((await user.run('review this', ['--fail-on', 'critical'], { shell: 'echo piped-line | "$@"' })).code).toBe(
      0,
    );
    expect(seen()).toEqual(['piped-line']);
    expect((await user.run('review this', ['--base', 'main', '--fail-on', 'HIGH'])).error.code).toBe('REVIEW_REJECTED');
    expect(seen()).toContain('committed-line');
  });

  test('a review of nothing never approves', async () => {
    const user = await machine({ script: [APPROVE] });
    expect(await user.run('review this')).toMatchObject({ error: { code: 'USAGE' }, data: { review: null } });
    expect((await user.run('review this', ['--base', 'main'])).data).toMatchObject({
      status: 'no_changes',
      review: null,
    });
  });

  test('a base that a shallow clone lacks is USAGE, with the fetch command', async () => {
    const user = await machine({ script: [APPROVE] });
    user.git('switch', '-qc', 'topic');
    user.commit({ 'a.js': '' });
    user.git('clone', '-q', '--depth', '1', `file://${user.project}`, '../shallow');
    const { error } = await user.run('review this', ['--base', 'origin/main'], { cwd: `${user.dir}/shallow` });
    expect([error.code, error.hint, user.relay.requests]).toEqual(['USAGE', expect.stringContaining('git fetch'), []]);
  });
});

test("run_tests takes its verdict from the command, and leaves the user's tree alone", async () => {
  const user = await machine({ script: ['All tests pass.'] });
  const { error, data } = await user.run('run the tests', ['--verify', 'touch cache; echo one-failed; false']);
  expect([error.code, data.route.capability, user.read('cache')]).toEqual(['TESTS_FAILED', 'run_tests', null]);
  expect(user.relay.requests[0].text).toContain('one-failed');
});

describe('--output-schema', () => {
  const schema = (draft) => ({
    'schema.json': JSON.stringify({
      $schema: draft,
      type: 'object',
      required: ['count'],
      properties: { count: { type: 'integer' } },
    }),
  });
  const flags = ['--output-schema', 'schema.json'];

  test.each([
    ['http://json-schema.org/draft-07/schema#', 'Here:\n```json\n{"count": 2}\n```'],
    ['https://json-schema.org/draft/2020-12/schema', 'I found {"count": 2} in all.'],
  ])('%s: JSON in a fence or in prose is recovered with no second call', async (draft, answer) => {
    const user = await machine({ script: [answer], files: schema(draft) });
    expect((await user.run('how many files are there?', flags)).data.output).toEqual({ count: 2 });
    expect(user.relay.requests).toHaveLength(1);
  });

  test('the agent gets the errors and two more tries', async () => {
    const wrong = { json: { count: 'two' } };
    const user = await machine({ script: [wrong, wrong, { json: { count: 2 } }, wrong], files: schema() });
    expect((await user.run('how many files are there?', flags)).data.output).toEqual({ count: 2 });
    expect(user.relay.requests[1].text).toMatch(/count.*integer/);
    expect(await user.run('how many files are there?', flags)).toMatchObject({
      error: { code: 'OUTPUT_INVALID' },
      data: { output: null },
    });
    expect(user.relay.requests).toHaveLength(6);
  });

  test('a broken schema is refused before anything is spent', async () => {
    const user = await machine({ script: ['{}'], files: { 'schema.json': '{"type": "objekt"}' } });
    expect([(await user.run('how many files are there?', flags)).code, user.relay.requests]).toEqual([2, []]);
  });
});
