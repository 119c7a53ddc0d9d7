import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, expectValid, KEY, machine, writeFiles } from '../support/cli.js';
import { CLI } from '../support/paths.js';
import { byProtocol, startRelay } from '../support/relay.js';

const TASK = 'add input validation to parse.js';
const EDIT = { shell: "echo '// validated' >> parse.js" };

async function connect(user, flags = []) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [CLI, 'mcp', ...flags];
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd: user.project, env: user.env });
  await client.connect(transport);
  onTestFinished(() => client.close());
  // From here on the client checks each result against the tool's output schema.
  const { tools } = await client.listTools();
  async function call(name, input, options) {
    const { structuredContent, content, isError } = await client.callTool(
      { name, arguments: input },
      undefined,
      options,
    );
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    expect(isError).toBe(!structuredContent.ok);
    return structuredContent;
  }
  const argumentsOf = (name) => Object.keys(tools.find((tool) => tool.name === name).inputSchema.properties);
  return { client, transport, call, argumentsOf };
}

const storedRuns = async (user) => (await user.cli(['runs', 'list', '--json'])).data.runs;

test('a task is previewed, run with progress, followed up and read again', async () => {
  const user = await machine({ script: [EDIT, `Added validation. ${KEY}`, 'It throws now.'] });
  const { call } = await connect(user);

  const preview = expectValid('result', await call('plan_task', { task: TASK, tier: 'Premium' }));
  expect(preview.data).toMatchObject({ status: 'planned', route: { tier: 'premium' } });
  expect(user.relay.requests).toEqual([]);

  const progress = [];
  const input = { task: TASK, material: 'a pasted log', verify: 'grep validated parse.js' };
  const result = expectValid('result', await call('run_task', input, { onprogress: (each) => progress.push(each) }));
  expect(result.data).toMatchObject({
    answer: 'Added validation. [redacted]',
    changes: { files: [{ path: 'parse.js' }] },
    tests: { passed: true },
  });
  expect(user.relay.requests[0].text).toContain('a pasted log');
  expect(progress.map((each) => each.progress)).toEqual(progress.map((_, at) => at + 1));
  expect(progress.map(({ message }) => message).join('\n')).toMatch(/Bash echo.*\[redacted\]/s);

  const { run_id } = result.data;
  const next = await call('run_task', { task: 'explain what you did', resume: run_id });
  expect(next.data.conversation_id).toBe(run_id);
  expect(await (await connect(user)).call('get_run', { run_id })).toEqual(result);
});

test('skills are found and run with their inputs', async () => {
  const skill =
    'description: Describe a penguin\ncapability: explain\ninputs: { kind: {} }\nprompt_template: Describe the {{kind}} penguin\n';
  const user = await machine({ script: ['Tall.'], files: { '.cli-switch/skills/bird.yaml': skill } });
  const { call } = await connect(user);
  const { data } = await call('search_skills', { query: 'penguins' });
  expect(data.skills[0]).toMatchObject({ name: 'bird', inputs: [{ name: 'kind' }] });
  expect((await call('run_skill', { skill: 'bird', input: { kind: 'emperor' } })).data.answer).toBe('Tall.');
  expect(user.relay.requests[0].text).toContain('Describe the emperor penguin');
  expect((await call('run_skill', { skill: 'brid', background: true })).error.hint).toContain('bird');
});

test('a background run is waited for, and another is cancelled with its patch saved', async () => {
  let release;
  const held = new Promise((resolve) => {
    release = () => resolve('It parses.');
  });
  const user = await machine({ script: [() => held, EDIT, { hang: true }] });
  const { call } = await connect(user);

  const { run_id } = (await call('run_task', { task: 'explain parse.js', background: true })).data;
  expect((await call('get_run', { run_id })).data).toEqual({ run_id, status: 'running' });
  const waiting = call('get_run', { run_id, wait_seconds: 60 });
  release();
  expect((await waiting).data.answer).toBe('It parses.');

  const second = (await call('run_task', { task: TASK, background: true })).data;
  await eventually(() => user.relay.requests.length).toBe(3);
  const { error, data } = await call('cancel_run', { run_id: second.run_id });
  expect(error.code).toBe('CANCELLED');
  expect(readFileSync(data.changes.patch_file, 'utf8')).toContain('+// validated');
});

test.each(['cancels the call', 'leaves', 'ends the server'])('the patch is saved when the client %s', async (how) => {
  const user = await machine({ script: [EDIT, { hang: true }] });
  const { call, client, transport } = await connect(user);
  const cancel = new AbortController();
  const pending = call('run_task', { task: TASK }, { signal: cancel.signal }).catch(() => {});
  await eventually(() => user.relay.requests.length).toBe(2);
  const closed = new Promise((resolve) => {
    client.onclose = resolve;
  });
  if (how === 'cancels the call') cancel.abort();
  else if (how === 'leaves') await client.close();
  else await (process.kill(transport.pid, 'SIGTERM') && closed);
  await pending;

  await eventually(async () => (await storedRuns(user))[0].error).toBe('CANCELLED');
  const { dir } = (await user.cli(['runs', 'show', '--json'])).data;
  expect(readFileSync(`${dir}/changes.patch`, 'utf8')).toContain('+// validated');
});

test('no tool call loosens a protection, names a file or leaves the project', async () => {
  const config = {
    execution: { workspace: 'worktree', budget_usd: 1, max_tokens: 9000, timeout: 600 },
    loop: { verify_command: 'npm test' },
  };
  const user = await machine({ script: ['It parses.'], config });
  writeFiles(user.dir, { 'other/a.js': '' });
  const foreign = await user.run('explain a.js', ['--cwd', '../other', '--execution', 'in_place']);
  const { call } = await connect(user, ['--tier', 'economy']);
  const path = `${user.dir}/outside`;
  const refusals = {
    USAGE: [
      ...[{ sandbox: 'off' }, { Sandbox: 'off' }, { trust_project: true }, { 'trust-project': true }, { git: false }],
      ...[{ project_ref: 'HEAD' }, { env: {} }, { read_only: false }, { web: true }, { tier: 'premium' }],
      ...'config cwd base_dir patch_file events task_file context instructions image output_schema'
        .split(' ')
        .map((name) => ({ [name]: path })),
    ],
    PERMISSION_DENIED: [
      ...[{ budget: 2 }, { budget: '2' }, { max_tokens: 9001 }, { timeout: 601 }, { verify: 'true' }],
      ...[{ execution: ['in_place'] }, { execution: 'single,In-Place' }],
    ],
    RUN_NOT_FOUND: [{ resume: foreign.data.run_id }],
  };
  for (const [code, inputs] of Object.entries(refusals))
    for (const input of inputs)
      for (const [tool, base] of Object.entries({ plan_task: {}, run_task: {}, run_skill: { skill: 'plan' } }))
        expect((await call(tool, { task: TASK, ...base, ...input })).error?.code, JSON.stringify(input)).toBe(code);
  expect((await call('get_run', { run_id: foreign.data.run_id })).error.code).toBe('RUN_NOT_FOUND');
  expect(user.relay.requests).toHaveLength(1);

  const { data } = await call('plan_task', { task: TASK, budget: 0.5, execution: ['patch_only'] });
  expect(data.route).toMatchObject({ tier: 'economy', workspace: 'patch_only' });
});

test('config that changes under a running server gains no trust', async () => {
  const user = await machine({ script: ['Done.'], files: { 'ci.yaml': 'sandbox: { mode: required }\n' } });
  const { call } = await connect(user, ['--config', 'ci.yaml']);
  expect((await call('plan_task', { task: TASK })).error).toBeNull();
  user.write({ '.cli-switch.yaml': 'sandbox: { pass_env: [GITHUB_TOKEN] }\n' });
  expect((await call('run_task', { task: TASK })).error.code).toBe('PROJECT_UNTRUSTED');
  user.write({ '.cli-switch.yaml': '', 'ci.yaml': 'sandbox: { mode: off }\n' });
  expect((await call('run_task', { task: TASK })).error.message).toContain('has changed since the server started');
  expect(user.relay.requests).toEqual([]);
});

test('--read-only allows no edit and no command of the caller', async () => {
  const user = await machine({ script: [EDIT, 'Tried.'] });
  const { call, argumentsOf } = await connect(user, ['--read-only']);
  expect(argumentsOf('run_task')).not.toContain('verify');
  expect((await call('run_task', { task: TASK, capability: 'write_code' })).error.code).toBe('PERMISSION_DENIED');
  expect((await call('run_task', { task: TASK })).data.route.access).toBe('read_only');
  expect(user.git('status', '--porcelain')).toBe('');
});

test('a ninth run at once is refused', async () => {
  // Each run waits for its key, so no agent starts.
  const user = await machine({ script: [], config: { gateway: { api_key_command: 'exec sleep 80' } } });
  const { call } = await connect(user);
  const start = () => call('run_task', { task: 'explain parse.js', background: true });
  const [first] = await Promise.all(Array.from({ length: 8 }, start));
  expect((await start()).error).toMatchObject({ code: 'WORKSPACE_BUSY', retryable: true });
  await call('cancel_run', { run_id: first.data.run_id });
  expect((await start()).data.status).toBe('running');
});

test('a bad flag stops the server before it serves', async () => {
  const { code, stdout, stderr } = await (await machine()).cli(['mcp', '--budget', 'lots']);
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toContain('--budget must be a number');
});

test('a route that keeps failing is rested for later calls', async () => {
  const script = byProtocol({ messages: [{ status: 402, message: 'out of credit' }], responses: ['It parses.'] });
  const user = await machine({ script, config: { routing: { default_agent: 'claude-code', fallback: ['codex'] } } });
  const { call } = await connect(user);
  const agents = async () =>
    (await call('run_task', { task: 'explain parse.js' })).data.steps.map((step) => step.agent);
  expect([await agents(), await agents(), await agents()]).toEqual([
    ['claude-code', 'codex'],
    ['claude-code', 'codex'],
    ['codex'],
  ]);
});

test('Claude Code, as the client, hands a task to Codex and reads the result', async () => {
  const user = await machine({ script: [EDIT, 'Added validation.'] });
  const tool = 'mcp__cli-switch__run_task';
  const outer = await startRelay([{ tool, input: { task: TASK, agent: 'codex' } }, 'Delegated.']);
  onTestFinished(outer.close);
  const servers = { mcpServers: { 'cli-switch': { command: process.execPath, args: [CLI, 'mcp'] } } };
  const args = ['-p', 'Delegate it.', '--strict-mcp-config', '--mcp-config', JSON.stringify(servers)];
  const claude = promisify(execFile)(`${user.bin}/claude`, [...args, '--allowedTools', tool], {
    cwd: user.project,
    env: {
      ...user.env,
      ANTHROPIC_BASE_URL: outer.url,
      ANTHROPIC_AUTH_TOKEN: 'made-up-client-token',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    },
  });
  claude.child.stdin.end();

  expect((await claude).stdout).toBe('Delegated.\n');
  expect(outer.requests[0].text).toContain(tool);
  const { content } = outer.requests[1].body.messages
    .flatMap((each) => each.content)
    .find(({ type }) => type === 'tool_result');
  expect(JSON.stringify(content)).toMatch(/succeeded.*Added validation/);
  expect(user.relay.requests.map(({ protocol }) => protocol)).toEqual(['responses', 'responses']);
  expect(user.read('parse.js')).toContain('// validated');
});
