import { readFileSync, rmSync } from 'node:fs';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { BOTH_AGENTS, KEY, machine } from '../support/cli.js';
import { byProtocol, SERVED } from '../support/relay.js';

const RECAP = '# The conversation so far';
const lastRequest = (user) => user.relay.requests.at(-1);
/** What the model is shown as its own earlier words, which only a native resume gives. */
const ownWords = ({ body }) => JSON.stringify((body.messages ?? body.input).filter(({ role }) => role === 'assistant'));

describe.each(BOTH_AGENTS)('%s', (agent) => {
  test.each(['proxy', 'direct'])('resumes natively in %s mode, and counts only the new turn', async (mode) => {
    const user = await machine({
      script: ['It parses JSON.', { shell: 'echo checked >> parse.js' }, 'Done.'],
      config: { gateway: { mode } },
    });
    const first = await user.run('explain parse.js', ['--agent', agent]);
    const { error, data } = await user.run('yes, do it', ['--continue']);

    expect(error).toBeNull();
    expect(ownWords(lastRequest(user))).toContain('It parses JSON.');
    expect(lastRequest(user).text).not.toContain(RECAP);
    // The first turn was told that it may not edit.
    expect(lastRequest(user).text).toContain('Edit the files in the working directory');
    expect(lastRequest(user).text).not.toContain('with read-only access');
    expect(user.read('parse.js')).toContain('checked');
    expect(data).toMatchObject({
      conversation_id: first.data.run_id,
      route: { agent, access: 'edit' },
      usage: { input_tokens: 2 * SERVED.input, output_tokens: 2 * SERVED.output },
    });
  });

  test('an isolated conversation goes on from its own files, also in another checkout', async () => {
    const user = await machine({
      script: [{ shell: 'echo one > a.js' }, 'Wrote a.', { shell: 'cp a.js b.js' }, 'Ok.'],
    });
    // A kept workspace is not used again, so the second turn has another path.
    await user.run('add a.js', ['--agent', agent, '--execution', 'worktree', '--keep']);
    const { error, data } = await user.run('now do the same for b.js', ['--continue']);

    expect(error).toBeNull();
    expect(ownWords(lastRequest(user))).toContain('Wrote a.');
    expect(user.git('show', `${data.changes.branch}:a.js`, `${data.changes.branch}:b.js`)).toBe('one\none');
    expect(user.git('status', '--porcelain')).toBe('');
  });
});

test('running the tests in between does not move an isolated conversation into the checkout', async () => {
  const user = await machine({ script: [{ shell: 'echo one > a.js' }, 'Fine.'] });
  await user.run('add a.js', ['--execution', 'patch-only']);
  const tested = await user.run('run the tests', ['--continue', '--verify', 'test -f a.js']);
  expect(tested.data.tests.passed).toBe(true);
  expect((await user.plan('add b.js', ['--continue'])).data.route.workspace).toBe('patch_only');
});

test('carried work that was applied is not applied again, and work that no longer fits is refused', async () => {
  const user = await machine({ script: [{ shell: 'echo one > a.js' }, 'Ok.', { shell: 'cp a.js b.js' }, 'Ok.'] });
  const { run_id: id } = (await user.run('add a.js', ['--execution', 'patch-only'])).data;
  await user.cli(['apply', id]);
  expect((await user.run('add b.js', ['--resume', id])).data.changes.files).toMatchObject([{ path: 'b.js' }]);

  user.write({ 'a.js': 'mine\n' });
  expect((await user.run('add c.js', ['--resume', id])).error.code).toBe('APPLY_CONFLICT');
  expect(user.read('a.js')).toBe('mine\n');
});

test('another agent gets the earlier turns, and the export names the model of each', async () => {
  const user = await machine({ script: ['It parses <img src=x> JSON.', 'Because it is short.'] });
  await user.run('explain parse.js', ['--agent', 'claude', '--model', 'claude-first']);
  await user.run('why?', ['--continue', '--agent', 'codex', '--model', 'gpt-second']);
  expect(lastRequest(user).protocol).toBe('responses');
  expect(lastRequest(user).text).toMatch(/conversation so far.*explain parse\.js.*It parses <img src=x> JSON.*why\?/);

  const page = new MarkdownIt({ html: true }).render((await user.cli(['runs', 'show', '--format', 'markdown'])).stdout);
  expect(page).toMatch(/explain .*claude-first.*It parses.*why\?.*codex gpt-second.*Because it is short/s);
  expect(page).not.toContain('<img');
});

test('after a failover the newcomer gets the recap, and keeps the conversation', async () => {
  const user = await machine({
    script: byProtocol({ messages: ['It parses JSON.', { status: 503 }], responses: ['It is short.'] }),
    config: { gateway: { max_retries: 0 }, routing: { default_agent: 'claude-code', fallback: ['codex'] } },
  });
  await user.run('explain parse.js');
  expect((await user.run('why?', ['--continue'])).data.answer).toBe('It is short.');
  expect(lastRequest(user).text).toMatch(/conversation so far.*It parses JSON/);
  expect((await user.plan('and then?', ['--continue'])).data.route.agent).toBe('codex');
});

test('a failed turn does not cost the session, and a lost transcript gives a recap', async () => {
  const user = await machine({ script: [`It reads ${KEY}.`, { status: 401 }, 'Fine.'] });
  const first = await user.run('explain parse.js', ['--agent', 'claude']);
  expect((await user.run('what does line 7 do?', ['--continue'])).error.code).toBe('AUTH_FAILED');
  await user.run('try again', ['--continue']);
  expect(ownWords(lastRequest(user))).toContain('It reads [redacted].');
  expect(lastRequest(user).text).toMatch(/since your last answer.*what does line 7 do.*AUTH_FAILED/);

  rmSync(`${user.home}/.cli-switch/runs/${first.data.run_id}/transcript`, { recursive: true });
  expect((await user.run('why?', ['--resume', first.data.run_id])).error).toBeNull();
  expect(lastRequest(user).text).toContain(RECAP);
});

test("there must be a run to follow up, and it must be this project's", async () => {
  const [user, other] = [await machine(), await machine()];
  expect((await user.run('why?', ['--continue'])).error.code).toBe('RUN_NOT_FOUND');
  const stored = JSON.parse(readFileSync(new URL('../history/fixtures/run-format-1.json', import.meta.url)));
  const id = stored.result.data.run_id;
  user.write({
    [`../home/.cli-switch/runs/${id}/run.json`]: JSON.stringify({ ...stored, project_root: other.project }),
  });
  expect((await user.run('why?', ['--resume', id])).error.hint).toContain(`--cwd ${other.project}`);
});

test("without the sandbox, a resumed Codex has this turn's access, not its first turn's", async () => {
  const user = await machine({
    script: (_, { length }) => (length % 2 ? { shell: `touch turn-${(length + 1) / 2}` } : 'Done.'),
  });
  const turn = (capability, ...flags) => user.run('go on', ['--capability', capability, '--sandbox', 'off', ...flags]);
  await turn('explain', '--agent', 'codex');
  await turn('write_code', '--continue');
  await turn('explain', '--continue');
  expect([user.relay.requests.length, user.git('status', '--porcelain')]).toEqual([6, '?? turn-2']);
});
