import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { machine } from '../support/cli.js';
import { AGENT_BIN } from '../support/paths.js';
import { APPEND, EDIT, pathsOf, TASK } from '../support/scripts.js';

test('a script agent in a usual folder runs under a bare PATH', async () => {
  const user = await machine({ script: EDIT, agents: [] });
  mkdirSync(`${user.home}/.npm-global/bin`, { recursive: true });
  symlinkSync(realpathSync(`${AGENT_BIN}/gemini`), `${user.home}/.npm-global/bin/gemini`);
  const { error, data } = await user.run(TASK, ['--agent', 'gemini'], { env: { PATH: '/bin' } });
  expect([error, pathsOf(data)]).toEqual([null, ['parse.js']]);
});

test('agents.<id>.path names the executable, and a wrong one is said so', async () => {
  const agents = { 'claude-code': { path: `${AGENT_BIN}/claude` }, qwen: { path: '/nowhere/qwen' } };
  const user = await machine({ script: EDIT, agents: [], config: { agents } });
  expect(pathsOf((await user.run(TASK, ['--agent', 'claude'])).data)).toEqual(['parse.js']);
  expect((await user.run(TASK, ['--agent', 'qwen'])).error).toMatchObject({
    code: 'AGENT_NOT_FOUND',
    message: expect.stringContaining('agents.qwen.path is /nowhere/qwen'),
  });
});

test('OpenCode, started away from a repository that has its config, is refused an edit that would miss the project', async () => {
  const write = (filePath) => ({ tool: 'write', input: { filePath, content: 'written' } });
  const script = [];
  const user = await machine({ script, agents: ['opencode'], files: { 'opencode.json': '{}', 'app/a.js': '' } });
  script.push(write('missed.txt'), write(`${user.project}/app/new.txt`), 'Done.');
  const { error, data } = await user.run(TASK, ['--model', 'relay-model', '--sandbox', 'off'], {
    cwd: `${user.project}/app`,
  });

  expect([error, pathsOf(data)]).toEqual([null, ['app/new.txt']]);
  expect(user.relay.requests[0].text).toContain(`for this task, is ${user.project}/app`);
});

test.each(['gemini', 'qwen'])('%s starts in a project that has a .env, and does not load it', async (agent) => {
  const script = [{ shell: 'echo "planted: $PLANTED" > seen.txt' }, 'Done.'];
  const user = await machine({ script, agents: [agent], files: { '.env': 'PLANTED=yes\n' } });
  expect([(await user.run(TASK)).error, user.read('seen.txt')]).toEqual([null, 'planted: \n']);
});

test('work left in the folder where an agent was started is a failure, not a success', async () => {
  const user = await machine({ script: EDIT, agents: ['qwen'], files: { '.qwen/settings.json': '{}' } });
  expect((await user.run(TASK)).error).toMatchObject({
    code: 'AGENT_FAILED',
    message: expect.stringContaining('wrote parse.js outside the project'),
  });
});

test('a follow-up in another workspace edits that one, and knows what went before', async () => {
  const user = await machine({ script: ['It parses JSON.', APPEND, 'Done.'], agents: ['copilot'] });
  await user.run('explain parse.js');
  const { error, data } = await user.run(TASK, ['--continue', '--execution', 'worktree', '--sandbox', 'off']);

  expect([error, pathsOf(data)]).toEqual([null, ['parse.js']]);
  expect(user.read('parse.js')).not.toContain('validated');
  expect(user.relay.requests[1].text).toContain('It parses JSON.');
});
