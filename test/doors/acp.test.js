import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { client, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, expectValid, KEY, machine } from '../support/cli.js';
import { CLI } from '../support/paths.js';
import { APPROVE } from '../support/scripts.js';

const TASK = 'add input validation to parse.js';
const EDIT = { shell: "echo '// validated' >> parse.js" };
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

/** Starts the agent as an editor does, outside the project. */
async function openEditor(user, flags = []) {
  const child = spawn(process.execPath, [CLI, 'run', '--acp', ...flags], { cwd: user.home, env: user.env });
  const exited = once(child, 'exit');
  onTestFinished(() => void child.kill('SIGKILL'));
  const updates = [];
  const { agent } = client({ name: 'test' })
    .onNotification('session/update', ({ params }) => void updates.push(params.update))
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  await agent.request('initialize', { protocolVersion: PROTOCOL_VERSION });
  async function newSession(more) {
    const { sessionId } = await agent.request('session/new', { cwd: user.project, mcpServers: [], ...more });
    const prompt = (text, ...blocks) =>
      agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }, ...blocks] });
    return { sessionId, prompt };
  }
  const said = () =>
    updates.flatMap((each) => (each.sessionUpdate === 'agent_message_chunk' ? each.content.text : [])).join('');
  return { child, exited, agent, updates, newSession, said };
}

const resultOf = ({ _meta }) => expectValid('result', _meta['cli-switch']);

test('a turn streams its work, and each session is a conversation of its own', async () => {
  const answer = { text: `Added validation. ${KEY}`, reasoning: 'It needs a check.' };
  const user = await machine({ script: [EDIT, answer, 'Because of empty input.'] });
  const { newSession, updates, said } = await openEditor(user);
  const session = await newSession({ mcpServers: [{ name: 'docs', command: '/bin/true', args: [], env: [] }] });

  const first = await session.prompt(TASK);
  expect(first.stopReason).toBe('end_turn');
  expect(user.read('parse.js')).toContain('// validated');
  await eventually(said).toMatch(/\(docs\) are not used.*Added validation\. \[redacted\].*modified +parse\.js/s);
  const { toolCallId } = updates.find(({ kind, title }) => kind === 'execute' && title.includes('validated'));
  const states = updates.filter((each) => each.toolCallId === toolCallId).map(({ status }) => status);
  expect(states).toEqual(['in_progress', 'completed']);
  expect(updates).toContainEqual({
    sessionUpdate: 'agent_thought_chunk',
    content: { type: 'text', text: 'It needs a check.\n\n' },
  });

  const second = await session.prompt('explain why you did that');
  expect(resultOf(second).data.conversation_id).toBe(resultOf(first).data.run_id);
  expect(user.relay.requests.at(-1).text).toContain(TASK);
  await (await newSession()).prompt('explain parse.js');
  expect(user.relay.requests.at(-1).text).not.toContain(TASK);
});

test('attached files, links and images reach the model', async () => {
  const user = await machine({ script: ['Seen.'] });
  const { prompt } = await (await openEditor(user)).newSession();
  await prompt(
    'explain',
    { type: 'resource_link', name: 'a', uri: `file://${user.project}/my%20notes.md` },
    { type: 'resource', resource: { uri: `file://${user.project}/parse.js#L1`, text: 'an unsaved buffer' } },
    { type: 'image', mimeType: 'image/png', data: PIXEL },
  );
  const [{ text }] = user.relay.requests;
  expect(text).toMatch(/explain my notes\.md parse\.js#L1.*an unsaved buffer/);
  expect(text).toContain('"media_type":"image/png"');
});

test('cancel ends only the turn, and keeps its patch', async () => {
  const user = await machine({ script: [EDIT, { hang: true }, 'It was cut short.'] });
  const { agent, newSession, updates } = await openEditor(user);
  const { sessionId, prompt } = await newSession();
  const turn = prompt(TASK);
  await eventually(() => user.relay.requests.length).toBe(2);
  await eventually(() => updates.some(({ kind }) => kind === 'execute')).toBe(true);
  await agent.notify('session/cancel', { sessionId });
  const next = prompt('explain what happened');

  expect((await turn).stopReason).toBe('cancelled');
  expect(readFileSync(resultOf(await turn).data.changes.patch_file, 'utf8')).toContain('+// validated');
  expect(resultOf(await next).data.answer).toBe('It was cut short.');
  expect(user.relay.requests.at(-1).text).toContain(TASK);
});

test.each([
  ['closes the pipe', (child) => child.stdin.end()],
  ['ends the process', (child) => child.kill('SIGTERM')],
])('when the editor %s, the patch is saved and the process exits', async (_, leave) => {
  const user = await machine({ script: [EDIT, { hang: true }] });
  const { child, exited, newSession } = await openEditor(user);
  (await newSession()).prompt(TASK).catch(() => {});
  await eventually(() => user.relay.requests.length).toBe(2);
  leave(child);
  expect(await exited).toEqual([0, null]);
  const { result } = (await user.cli(['runs', 'show', '--json'])).data;
  expect(result).toMatchObject({ error: { code: 'CANCELLED' }, data: { changes: { files: [{ path: 'parse.js' }] } } });
});

test('failing tests fail the turn, whatever the agent says', async () => {
  const user = await machine({ script: [EDIT, 'All tests pass.'] });
  const { newSession, said } = await openEditor(user, ['--verify', 'echo broken; false', '--max-iterations', '0']);
  await expect((await newSession()).prompt(TASK)).rejects.toMatchObject({
    message: expect.stringContaining('TESTS_FAILED'),
    data: { ok: false, data: { tests: { passed: false } } },
  });
  await eventually(said).toMatch(/broken.*tests +failed/s);
});

test("a reviewer's verdict is shown in words, and the answer once", async () => {
  const user = await machine({ script: [EDIT, 'Added validation.', APPROVE] });
  const { newSession, said } = await openEditor(user, ['--mode', 'review', '--reviewer', 'claude']);
  await (await newSession()).prompt(TASK);
  await eventually(said).toMatch(/^Added validation\.\s+```.*approve: Sound\./s);
});

test('the modes forbid and allow edits', async () => {
  const user = await machine({ script: [EDIT, 'Tried.', EDIT, 'Done.'] });
  const { agent, newSession } = await openEditor(user);
  const { sessionId, prompt } = await newSession();
  await agent.request('session/set_mode', { sessionId, modeId: 'ask' });
  await prompt(TASK);
  expect(user.git('status', '--porcelain')).toBe('');
  await agent.request('session/set_mode', { sessionId, modeId: 'edit' });
  await prompt('why does it throw?');
  expect(user.read('parse.js')).toContain('// validated');
});

test('bad calls are refused with their cause', async () => {
  const user = await machine();
  const { agent, newSession } = await openEditor(user);
  await expect(newSession({ cwd: 'project' })).rejects.toThrow('is relative');
  await expect(newSession({ cwd: `${user.dir}/gone` })).rejects.toThrow('is not a folder');
  const { sessionId, prompt } = await newSession();
  await expect(agent.request('session/set_mode', { sessionId, modeId: 'toString' })).rejects.toThrow('no mode');
  await expect(prompt('explain', { type: 'audio', mimeType: 'audio/wav', data: '' })).rejects.toThrow('audio');
  await expect(prompt(TASK)).rejects.toThrow('NO_CREDENTIALS');
  for (const extra of [['a task'], ['--dry-run'], ['--patch-file', 'out.patch']])
    expect(await user.cli(['run', '--acp', ...extra])).toMatchObject({ code: 2, stdout: '' });
});
