import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BOTH_AGENTS, expectValid, KEY, machine } from '../support/cli.js';
import { SERVED } from '../support/relay.js';
import { EDIT, TASK } from '../support/scripts.js';

describe.each(BOTH_AGENTS)('%s', (agent) => {
  test.each([
    ['auto', 'bubblewrap'],
    ['off', 'none'],
  ])('the edit lands, with the sandbox %s', async (mode, sandbox) => {
    const user = await machine({ script: EDIT });
    const index = readFileSync(`${user.project}/.git/index`);
    const { code, error, data } = await user.run(TASK, ['--agent', agent, '--tier', 'standard', '--sandbox', mode]);

    expect(error).toBeNull();
    expect(code).toBe(0);
    expect(user.read('parse.js')).toContain('// validated');
    expect(data).toMatchObject({
      status: 'succeeded',
      answer: 'Added validation.',
      changes: { delivery: 'applied', files: [{ path: 'parse.js', status: 'modified', additions: 1, deletions: 0 }] },
      usage: {
        input_tokens: 2 * SERVED.input,
        output_tokens: 2 * SERVED.output,
        cost_usd: 0.006,
        cost_source: 'price_table',
      },
      protections: { key: 'proxied', sandbox },
    });
    expect(readFileSync(data.changes.patch_file, 'utf8')).toContain('+// validated');
    expect(readFileSync(`${user.project}/.git/index`)).toEqual(index);
    const model = agent === 'codex' ? 'gpt-6.2-sol' : 'claude-sonnet-5-6';
    expect(user.relay.requests.map((request) => [request.model, request.headers.authorization])).toEqual(
      Array(2).fill([model, `Bearer ${KEY}`]),
    );
  });

  test('events are normalised, and files that cli-switch writes are not taken for changes', async () => {
    const user = await machine({ script: [EDIT[0], { text: 'Added validation.', reasoning: 'It needs a check.' }] });
    const { data } = await user.run(TASK, ['--agent', agent, '--events', 'events.jsonl'], { shell: '"$@" 2> run.log' });

    const events = user
      .read('events.jsonl')
      .trim()
      .split('\n')
      .map((line) => expectValid('event', JSON.parse(line)));
    expect(new Set(events.map(({ type }) => type))).toEqual(
      new Set([
        'run_started',
        'step_started',
        'tool_use',
        'tool_result',
        'reasoning',
        'text',
        'usage',
        'done',
        'run_finished',
      ]),
    );
    expect(events.every((event) => event.run_id === data.run_id)).toBe(true);
    expect(user.read('run.log')).toMatch(/\[step 1\] .*validated/);
    expect(data.changes.files.map(({ path }) => path)).toEqual(['parse.js']);
  });

  test("the tier's model from the environment is the one that the relay sees", async () => {
    const user = await machine({ script: EDIT });
    const { data } = await user.run(TASK, ['--agent', agent, '--tier', 'Premium', '--effort', 'high'], {
      env: { SWITCH_MODEL_PREMIUM: 'house-model' },
    });
    const [{ model, body }] = user.relay.requests;
    expect([model, (body.reasoning ?? body.output_config).effort]).toEqual(['house-model', 'high']);
    expect(data).toMatchObject({ status: 'succeeded', usage: { cost_usd: null, cost_source: null } });
  });

  test.each(['auto', 'off'])('a read-only task cannot change the tree, with the sandbox %s', async (mode) => {
    const user = await machine({
      script: [
        { shell: 'echo x > made.txt' },
        { tool: 'Write', input: { file_path: 'made.txt', content: 'x' } },
        'It parses JSON.',
      ],
    });
    const { data } = await user.run('explain what parse.js does', ['--agent', agent, '--sandbox', mode]);
    expect(data).toMatchObject({
      status: 'succeeded',
      answer: 'It parses JSON.',
      changes: null,
      route: { access: 'read_only' },
    });
    expect(user.git('status', '--porcelain')).toBe('');
    expect(user.relay.requests[0].tools.filter((tool) => ['Edit', 'Write'].includes(tool))).toEqual([]);
  });

  test('instructions and context reach the model once, and the task stays text', async () => {
    const files = {
      'AGENTS.md': 'agents-rule\n',
      'CLAUDE.md': 'claude-rule\n',
      'style.md': 'flag-rule\n',
      'notes.txt': 'context-note\n',
    };
    const user = await machine({ script: ['Done.'], files });
    const outside = `${user.dir}/outside.txt`;
    user.write({ '../outside.txt': 'outside-content' });
    const flags = [
      '--agent',
      agent,
      '--capability',
      'explain',
      '--sandbox',
      'off',
      '--instructions',
      'style.md',
      '--context',
      'notes.txt',
    ];
    const { ok } = await user.run(`/context and @${outside}`, flags, { shell: 'echo piped-note | "$@"' });

    const [{ text }] = user.relay.requests;
    expect(ok).toBe(true);
    for (const part of [
      'agents-rule',
      'claude-rule',
      'flag-rule',
      'context-note',
      'piped-note',
      `/context and @${outside}`,
    ])
      expect(text.split(part), part).toHaveLength(2);
    expect(text).not.toContain('outside-content');
  });

  test('a large task and context pass whole, and so does a large answer', async () => {
    const answer = `${'answer '.repeat(40_000)}end`;
    const user = await machine({
      script: [answer],
      files: {
        'task.md': `explain ${'task '.repeat(50_000)}task-end`,
        'big.log': `${'log line\n'.repeat(50_000)}log-end`,
      },
    });
    const { data } = await user.cli(
      ['run', '--task-file', 'task.md', '--context', 'big.log', '--agent', agent, '--json'],
      { shell: '"$@" | (sleep 1; cat)' },
    );
    expect(data.answer).toBe(answer);
    expect(user.relay.requests[0].text).toMatch(/task-end.*log-end/);
  });

  test('material too long for a prompt is a file that the agent can read', async () => {
    const read = ({ text }) => ({ shell: `grep middle ${/\/\S+material\.txt/.exec(text)[0]}` });
    const half = 'log line\n'.repeat(200_000);
    const user = await machine({ script: [read, 'Read it.'], files: { 'big.log': `${half}the middle line\n${half}` } });
    const { warnings } = await user.run('explain this log', ['--agent', agent, '--context', 'big.log']);
    expect(warnings.map(({ code }) => code)).toEqual(['MATERIAL_AS_FILE']);
    expect(user.relay.requests.map(({ text }) => text.includes('the middle line'))).toEqual([false, true]);
  });

  test('an empty answer with no change is no success', async () => {
    const user = await machine({ script: [''] });
    expect(await user.run(TASK, ['--agent', agent])).toMatchObject({ code: 1, error: { code: 'AGENT_FAILED' } });
  });
});

test('without --json, stdout is the answer alone', async () => {
  const user = await machine({ script: [EDIT[0], 'Added \x1b[31mvalidation.'] });
  const { stdout, stderr } = await user.cli(['run', TASK, '--no-stream']);
  expect(stdout).toBe('Added validation.\n');
  expect(stderr).toMatch(/^modified +parse\.js \(\+1 -0\)\npatch .*\nsucceeded /);
});

test('an inferred read-only task that needs edits says so, and is not widened', async () => {
  const user = await machine({ script: ['NEEDS_EDIT: parse.js must change'] });
  const { code, error } = await user.run('why does parse.js throw on empty input?');
  expect([code, error.code]).toEqual([1, 'NEEDS_EDIT']);
  expect(error.hint).toContain('--capability');
  expect(user.relay.requests).toHaveLength(1);
});

test('no change is said so, and fails under --require-changes', async () => {
  const user = await machine({ script: ['It is already there.'] });
  expect(await user.run(TASK)).toMatchObject({ code: 0, data: { status: 'no_changes' } });
  expect(await user.run(TASK, ['--require-changes'])).toMatchObject({ code: 1, error: { code: 'NO_CHANGES' } });
});

test('a denied tool with no change is PERMISSION_DENIED', async () => {
  const user = await machine({
    script: [() => ({ tool: 'Write', input: { file_path: `${user.dir}/outside.txt`, content: 'x' } }), 'All done.'],
  });
  expect(await user.run(TASK, ['--agent', 'claude'])).toMatchObject({ code: 1, error: { code: 'PERMISSION_DENIED' } });
});

test("Claude Code's own file tools edit the project, from a subfolder too", async () => {
  const user = await machine({
    script: [() => ({ tool: 'Write', input: { file_path: `${user.project}/new.js`, content: 'x\n' } }), 'Done.'],
    files: { 'sub/a.js': '' },
  });
  const { data } = await user.run(TASK, ['--agent', 'claude', '--cwd', 'sub', '--patch-file', 'out/change.patch']);
  expect(data.changes).toMatchObject({
    files: [{ path: 'new.js', status: 'added' }],
    patch_file: `${user.project}/out/change.patch`,
  });
  expect(user.read('out/change.patch')).toContain('+++ b/new.js');
});

test('outside a repository, reading works and editing needs --no-git', async () => {
  const user = await machine({ script: ['It parses.', ...EDIT], git: false });
  expect(await user.run('explain parse.js')).toMatchObject({ code: 0 });
  expect(await user.run(TASK)).toMatchObject({ code: 3, error: { code: 'NOT_A_REPOSITORY' } });
  expect(await user.run(TASK, ['--no-git'])).toMatchObject({ code: 0, data: { changes: null } });
  expect(user.read('parse.js')).toContain('// validated');
});

describe('stdin', () => {
  test('holds the task after -', async () => {
    const user = await machine({ script: ['It parses.'] });
    await user.run('-', [], { input: '\uFEFFexplain parse.js\r\n' });
    expect(user.relay.requests[0].text).toContain('# Task\\n\\nexplain parse.js\\n');
  });

  test('a silent pipe does not hold the run up', async () => {
    const user = await machine({ script: ['It parses.'] });
    expect(await user.run('explain parse.js', [], { shell: 'mkfifo ../pipe; "$@" 0<> ../pipe' })).toMatchObject({
      ok: true,
    });
  });

  test('late data stops the run, and --context - waits for it', async () => {
    const user = await machine({ script: ({ text }) => (text.includes('late-note') ? 'Seen.' : { hang: true }) });
    const late = { shell: '(sleep 5; echo late-note) | "$@"' };
    const [stopped, waited] = await Promise.all([
      user.run('explain this', [], late),
      user.run('explain this', ['--context', '-'], late),
    ]);
    expect(stopped.error).toMatchObject({ code: 'USAGE', hint: expect.stringContaining('--context -') });
    expect(waited.data.answer).toBe('Seen.');
  });

  test('--no-stdin leaves it unread', async () => {
    const user = await machine({ script: ['It parses.'] });
    await user.run('explain parse.js', ['--no-stdin'], { shell: 'echo piped-note | "$@"' });
    expect(user.relay.requests[0].text).not.toContain('piped-note');
  });
});
