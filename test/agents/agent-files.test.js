import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { expectValid, machine, writeFiles } from '../support/cli.js';
import { ROOT } from '../support/paths.js';
import { EDIT, pathsOf, TASK } from '../support/scripts.js';

const DOCS = readFileSync(`${ROOT}docs/agents.md`, 'utf8');
const example = (name) =>
  new RegExp(`\`\`\`yaml\\n(# ~/.cli-switch/agents/${name}.yaml\\n.*?)\`\`\``, 's').exec(DOCS)[1];

async function userWith(agentFiles, options) {
  const user = await machine({ script: EDIT, agents: ['claude'], ...options });
  writeFiles(`${user.home}/.cli-switch/agents`, agentFiles);
  return user;
}

describe('an agent defined in YAML', () => {
  test("the docs' example edits, and is read by JSON paths", async () => {
    const user = await userWith({ 'my-agent.yaml': example('my-agent') }, { config: { gateway: { mode: 'direct' } } });
    const { error, data } = await user.run(TASK, ['--agent', 'my-agent', '--model', 'relay-model']);

    expect([error, pathsOf(data)]).toEqual([null, ['parse.js']]);
    expect(data).toMatchObject({ answer: 'Added validation.', usage: { input_tokens: 2000, output_tokens: 200 } });
  });

  const plain = (more) =>
    JSON.stringify({
      command: 'claude',
      protocols: ['messages'],
      args: {
        always: ['--print', '--bare', '--model={{model}}'],
        edit: ['--allowedTools=Bash'],
        last: ['--', '{{prompt}}'],
      },
      env: { ANTHROPIC_BASE_URL: '{{origin}}', ANTHROPIC_API_KEY: '{{key}}' },
      ...more,
    });

  test('plain text is the answer, and the prompt can be an argument', async () => {
    const user = await userWith({ 'plain.yml': plain() });
    const { data } = await user.run(`${TASK} {{key}}`, ['--agent', 'plain']);
    expect([data.answer, pathsOf(data)]).toEqual(['Added validation.', ['parse.js']]);
    expect(user.relay.requests[0].text).toContain(`${TASK} {{key}}`);
  });

  test('one that never calls the model has not succeeded', async () => {
    const user = await userWith({ 'idle.yaml': 'command: cat\nprotocols: chat\n' });
    expect((await user.run(TASK, ['--agent', 'idle'])).error.message).toContain('without calling the model');
  });

  test('one that fails before it calls the model is pointed at its file and what that must pass', async () => {
    const user = await userWith({ 'lost.yaml': 'command: /bin/false\nprotocols: chat\n' });
    expect((await user.run(TASK, ['--agent', 'lost'])).error.hint).toMatch(
      /lost\.yaml.*base_url.*resolve --agent lost/,
    );
  });

  test('output that its paths do not fit is a failure that names the field', async () => {
    const user = await userWith({ 'plain.yaml': plain({ output: { answer: { path: 'result' } } }) });
    expect((await user.run(TASK, ['--agent', 'plain'])).error.message).toContain('output.answer');
  });

  test('an indented JSON document is read too', async () => {
    const file = {
      command: 'node',
      login: { env: 'OWN_TOKEN' },
      args: {
        always: [
          '-e',
          'console.log("starting\\n" + JSON.stringify({ turns: [{ text: "a" }, { text: "b" }] }, null, 2))',
        ],
      },
      output: { answer: { path: 'turns.-1.text' } },
    };
    const user = await userWith({ 'own.yaml': JSON.stringify(file) });
    const { data } = await user.run('explain parse.js', ['--agent', 'own'], { env: { OWN_TOKEN: 'made-up-token' } });
    expect(data).toMatchObject({ answer: 'b', protections: { key: 'login' } });
  });

  test('with no read-only arguments, it is kept read-only by the sandbox or not run', async () => {
    const user = await userWith({ 'plain.yaml': plain() });
    expect((await user.run('explain parse.js', ['--agent', 'plain', '--sandbox', 'off'])).error.code).toBe(
      'SANDBOX_UNAVAILABLE',
    );
    expect(user.relay.requests).toEqual([]);
    expect((await user.run('explain parse.js', ['--agent', 'plain'])).error).toBeNull();
    expect(user.relay.requests[1].text).toContain('Read-only file system');
  });

  test("a project's file counts only when trusted, as it stands", async () => {
    const user = await userWith({});
    user.write({ '.cli-switch/agents/plain.yaml': plain() });
    const plan = (flags = []) => user.plan(TASK, ['--agent', 'plain', ...flags]);
    expect((await plan()).error).toMatchObject({
      code: 'PROJECT_UNTRUSTED',
      message: expect.stringContaining('agents/plain.yaml'),
    });
    expect((await plan(['--trust-project'])).data.ready).toBe(true);
    await user.cli(['trust']);
    expect((await plan()).data.ready).toBe(true);
    user.write({ '.cli-switch/agents/plain.yaml': plain({ command: 'sh' }) });
    expect((await plan()).error.code).toBe('PROJECT_UNTRUSTED');
  });

  test('a file saved on Windows, with odd case, is the same agent', async () => {
    const user = await userWith({ 'Mine.YAML': '\uFEFFCommand: claude\r\nProtocols: Messages\r\n', 'codex.yaml': '' });
    expect((await user.plan(TASK, ['--agent', 'mine'])).data).toMatchObject({ ready: true, route: { agent: 'mine' } });
  });

  test.each([
    ['replace_args: { --a: --b }', /command is missing/, /did you mean|gemini/i],
    ['command: x', /protocols is missing/, /protocols: \[chat\]/],
    ['command: ./x\nprotocols: chat', /:1: command is a relative path/, /absolute/],
    ['command: x\nprotocols: chat\nenv:\n  URL: "{{baseurl}}"', /:4: env.URL uses \{\{baseurl\}\}/, /base_url/],
    ['command: x\nprotocols: chat\nargs:\n  always:\n    - {{model}}', /:5: args.always/, /quote/],
    ['command: x\nprotocols: chat\nargs: { always: "--key={{key}}" }', /show the key/, /key_file/],
    ['command: x\nprotocols: chat\nfiles: { ../x: y }', /outside the private HOME/, /relative/],
    ['command: x\nprotocols: chat\nenv: { HOME: /root }', /env.HOME/, /remove/],
  ])('a mistake names the file, the cause and the fix: %j', async (text, cause, fix) => {
    const { code, error } = await (await userWith({ 'gemni.yaml': text })).plan(TASK);
    expect([code, error.code]).toEqual([2, 'CONFIG_INVALID']);
    expect(error.message).toContain('agents/gemni.yaml');
    expect(error.message).toMatch(cause);
    expect(error.hint).toMatch(fix);
  });
});

test('when a release renames a flag, the error names the file and the field, and that patch mends it', async () => {
  const user = await userWith({}, { agents: [] });
  const renaming = `#!/bin/bash
for argument; do [ "$argument" = --verbose ] && { echo "unknown option '--verbose'" >&2; exit 1; }; done
exec ${ROOT}test/agent-clis/node_modules/.bin/claude "\${@/#--all-events/--verbose}"\n`;
  writeFiles(user.bin, { claude: renaming });
  const flags = ['--agent', 'claude', '--sandbox', 'off'];
  const { error } = await user.run(TASK, flags);
  expect(error.message).toContain("unknown option '--verbose'");
  expect(error.hint).toMatch(new RegExp(`replace_args.* ${user.home}/.cli-switch/agents/claude-code.yaml`));

  writeFiles(user.home, { '.cli-switch/agents/claude-code.yaml': example('claude-code') });
  expect(pathsOf((await user.run(TASK, flags)).data)).toEqual(['parse.js']);
});

describe('routing', () => {
  test('passes over an agent that lacks a feature, and refuses it when named', async () => {
    const user = await userWith({}, { agents: ['qwen', 'copilot'] });
    expect((await user.plan(TASK, ['--web'])).data.route).toMatchObject({ agent: 'qwen', fallbacks: [] });
    expect((await user.plan(TASK, ['--effort', 'high'])).data.route).toMatchObject({ agent: 'copilot', fallbacks: [] });
    expect((await user.run(TASK, ['--agent', 'copilot', '--web'])).error.message).toContain('does not support --web');
  });

  test('never picks Cursor or Antigravity by itself, and warns when they are named', async () => {
    const user = await userWith({});
    writeFiles(user.bin, { agy: '#!/bin/sh\n', 'cursor-agent': '#!/bin/sh\n' });
    const plan = (flags) => user.plan(TASK, flags, { env: { CURSOR_API_KEY: 'made-up-token' } });
    expect((await plan()).data.route).toMatchObject({ agent: 'claude-code', fallbacks: [] });
    expect(JSON.stringify((await plan(['--agent', 'agy'])).warnings)).toMatch(/untested.*banned accounts/);
    expect(await plan(['--agent', 'cursor'])).toMatchObject({
      data: { ready: true, route: { model: 'auto' } },
      warnings: [{ code: 'AGENT_NOTICE' }],
    });
  });

  test('does not run an untested agent even when it is the only one', async () => {
    const user = await userWith({}, { agents: [] });
    writeFiles(user.bin, { agy: '#!/bin/sh\n' });
    expect((await user.run(TASK)).error.code).toBe('AGENT_NOT_FOUND');
  });
});

test('the built-in files fit the schema, and the docs list the versions that the tests run', () => {
  const { dependencies } = JSON.parse(readFileSync(`${ROOT}test/agent-clis/package.json`, 'utf8'));
  for (const name of readdirSync(`${ROOT}registry/agents`)) {
    const {
      id,
      install = '',
      tested_versions,
    } = expectValid('agent', parse(readFileSync(`${ROOT}registry/agents/${name}`, 'utf8')));
    const version = dependencies[install.split(' ').at(-1)];
    expect(tested_versions).toBe(version && `~${version}`);
    expect(DOCS).toMatch(new RegExp(`\\| \`${id}\` .*\\| ${version ?? 'untested'} +\\|`));
  }
});
