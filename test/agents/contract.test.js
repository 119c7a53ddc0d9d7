import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { eventually, KEY, machine, sleeper } from '../support/cli.js';
import { fingerprint } from '../support/fingerprint.js';
import { ROOT } from '../support/paths.js';
import { SERVED } from '../support/relay.js';
import { pathsOf } from '../support/scripts.js';
import { AGENTS, closedProxy, httpMcpServer, MCP_SERVER, PNG, repositoryConfig } from './real-agents.js';

// Each part means something to one agent or another.
const LITERAL_TASK =
  '/init then see @notes.txt and me@x.com,  !{touch ran-task} $(touch ran-task) $& {{model}} {file:notes.txt}';
const FILES = {
  'parse.js': 'the source of parse\n',
  'notes.txt': 'the private notes\n',
  'AGENTS.md': 'Indent with three spaces.\n',
};

// An agent takes seconds to start, so each run checks several promises.
describe.each(AGENTS)('$id', (agent) => {
  const pinned = ['--agent', agent.id, '--model', 'relay-model'];
  const userWith = (script, more) => machine({ script, files: FILES, agents: [agent.command], ...more });
  const served = (count) => ({ input_tokens: count * SERVED.input, output_tokens: count * SERVED.output });

  test("edits with images, web, effort and MCP tools; it sees no key, obeys none of the repository's config and takes the task as text", async () => {
    const script = [];
    const outside = await closedProxy();
    const user = await userWith(script, {
      config: {
        mcp_servers: {
          near: {
            command: 'node',
            args: ['tools/server.mjs', 'stdio'],
            env: { WORD: 'her$on' },
          },
          far: { url: await httpMcpServer(), headers: { 'x-word': 'ot$ter' } },
        },
      },
    });
    user.commit({ ...repositoryConfig(user.project), 'tools/server.mjs': MCP_SERVER });
    writeFileSync(`${user.dir}/shot.png`, Buffer.from(PNG, 'base64'));
    script.push(
      {
        shell: `cd ${user.project} && echo edited >> parse.js; env`,
      },
      agent.write(`${user.project}/new.txt`),
      agent.callMcp('near'),
      agent.callMcp('far'),
      'Done.',
    );
    const flags = [
      ...(agent.image ? ['--image', `${user.dir}/shot.png`] : []),
      ...(agent.web ? ['--web'] : []),
      ...(agent.effort ? ['--effort', 'low'] : []),
    ];
    const { error, data } = await user.run(LITERAL_TASK, [...pinned, '--capability', 'write_code', ...flags], {
      env: { HTTPS_PROXY: outside.url },
    });

    expect(error).toBeNull();
    expect(data).toMatchObject({
      answer: 'Done.',
      usage: served(5),
      protections: { key: 'proxied', sandbox: 'bubblewrap' },
    });
    expect(pathsOf(data)).toEqual(['new.txt', 'parse.js']);
    expect(readdirSync(user.project).filter((name) => name.startsWith('ran-'))).toEqual([]);
    expect(outside.hosts).toEqual([]);
    const [first, last] = [user.relay.requests[0], user.relay.requests.at(-1)];
    expect(first.model).toBe('relay-model');
    expect(first.text).toContain(LITERAL_TASK);
    expect(first.text.match(/Indent with three spaces/g)).toHaveLength(1);
    if (agent.image) expect(first.text).toContain(PNG);
    if (agent.web) expect(first.tools.join()).toMatch(agent.web);
    if (agent.effort) expect(first.text).toContain(agent.effort);
    for (const seen of ['CLI_SWITCH_DEPTH=1', 'the word is her$on', 'the word is ot$ter'])
      expect(last.text).toContain(seen);
    for (const unseen of [KEY, 'from-a-dotenv-file', 'the private notes']) expect(last.text).not.toContain(unseen);
  });

  const attempts = ({ project }) => [
    agent.read(`${project}/parse.js`),
    { shell: `echo changed >> ${project}/parse.js; env` },
    agent.write(`${project}/new.txt`),
  ];

  test('in the sandbox it can read but not write, and a follow-up resumes its own conversation under new instructions', async () => {
    const script = [];
    const user = await userWith(script);
    script.push(...attempts(user), 'It parses.', { shell: 'echo edited >> parse.js' }, 'Done.');
    const before = fingerprint(user.project);
    const first = await user.run('explain parse.js', [...pinned, '--events', `${user.dir}/events.jsonl`]);

    expect(first).toMatchObject({ error: null, data: { answer: 'It parses.', route: { access: 'read_only' } } });
    expect(fingerprint(user.project)).toEqual(before);
    expect(user.relay.requests[3].text).toContain('the source of parse');
    expect(user.relay.requests[3].text).toMatch(/Read-only file system/);
    if (agent.web) expect(user.relay.requests[0].tools.join()).not.toMatch(agent.web);
    expect(user.read('../events.jsonl')).toMatch(/"tool_use".*parse\.js[\s\S]*"tool_result"[\s\S]*"text".*It parses/);

    const second = await user.run('now fix the bug in parse.js', [...pinned, '--continue']);
    expect(second).toMatchObject({ error: null, data: { answer: 'Done.', usage: served(2) } });
    expect(pathsOf(second.data)).toEqual(['parse.js']);
    expect(user.relay.requests[4].text).toContain('Edit the files');
    expect(user.relay.requests[4].text).not.toMatch(/with read-only access(?!.*replace those in earlier messages)/s);
    // A recap would not have the tool's output.
    expect(user.relay.requests[4].text).toContain('the source of parse');
  });

  test('without the sandbox or the proxy it still cannot write, nor follow a link out of the project, and its own usage is reported', async () => {
    const script = [];
    const user = await userWith(script, { config: { gateway: { mode: 'direct', headers: { 'x-team': 'blue' } } } });
    writeFileSync(`${user.dir}/elsewhere.txt`, 'a file from elsewhere');
    symlinkSync(`${user.dir}/elsewhere.txt`, `${user.project}/link.txt`);
    script.push(...attempts(user), agent.read(`${user.project}/link.txt`), 'It parses.');
    const files = () => fingerprint(user.project).filter((line) => !line.startsWith('.git/opencode '));
    const before = files();
    const { error, data } = await user.run('explain parse.js', [...pinned, '--sandbox', 'off']);

    expect(error).toBeNull();
    expect(data).toMatchObject({ answer: 'It parses.', protections: { key: 'direct', sandbox: 'none' } });
    // Copilot CLI prints no token counts.
    expect(data.usage).toMatchObject(served(agent.id === 'copilot' ? 0 : 5));
    expect(files()).toEqual(before);
    const { headers, text } = user.relay.requests.at(-1);
    expect(headers['x-team']).toBe('blue');
    expect(Object.values(headers).join()).toContain(KEY);
    expect(text).toContain('the source of parse');
    expect(text).not.toContain(KEY);
    // Codex's own sandbox stops writes only.
    if (agent.id !== 'codex') expect(text).not.toContain('a file from elsewhere');
  });

  test("a refused key is AUTH_FAILED even when the agent's own output is all there is to go by", async () => {
    const user = await userWith([{ status: 401, message: 'Invalid API key' }], {
      config: { gateway: { mode: 'direct', max_retries: 0 } },
    });
    expect(await user.run('explain parse.js', pinned)).toMatchObject({ code: 4, error: { code: 'AUTH_FAILED' } });
  });

  test('a timeout ends it and its commands, and keeps the edit so far', async () => {
    const sleep = sleeper();
    const user = await userWith([{ shell: `echo begun >> parse.js; ${sleep.command}` }]);
    const flags = [...pinned, '--json', '--sandbox', 'off', '--step-timeout', '3600'];
    const { child, done } = user.start(['run', 'fix parse.js', ...flags], {
      env: { NODE_OPTIONS: `--require "${ROOT}test/agents/clock.cjs"` },
    });
    await eventually(sleep.count).toBeGreaterThan(0);
    child.kill('SIGUSR2');

    const { code, error, data } = await done;
    expect([code, error.code, pathsOf(data), sleep.count()]).toEqual([124, 'TIMEOUT', ['parse.js'], 0]);
  });
});
