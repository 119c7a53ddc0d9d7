import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { client, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import OpenAI from 'openai';
import { interleave, printTable, time } from './measure.js';
import { ANSWER, KEY, writeFiles } from './stage.js';

const ROUNDS = 9;
const QUESTION = 'explain parse.js';
const LONG_QUESTION = `${QUESTION}\n${'a line of a long log, pasted with the question\n'.repeat(10_000)}`;

/** Each opens a door, and gives a way to ask through it and to close it. */
const DOORS = {
  async CLI(cli, { cwd, env }) {
    async function ask(task) {
      writeFiles(env.HOME, { task });
      await time([cli, 'run', '--task-file', `${env.HOME}/task`], { cwd, env, expected: ANSWER });
      return ANSWER;
    }
    return { ask };
  },
  async Library(cli, place) {
    const { run } = await import(pathToFileURL(join(dirname(realpathSync(cli)), 'index.js')));
    return { ask: (task) => run({ task, ...place }) };
  },
  async MCP(command, place) {
    const mcp = new Client({ name: 'bench', version: '1' });
    await mcp.connect(new StdioClientTransport({ command, args: ['mcp'], stderr: 'ignore', ...place }));
    return { ask: (task) => mcp.callTool({ name: 'run_task', arguments: { task } }), close: () => mcp.close() };
  },
  async ACP(cli, place) {
    const child = spawn(cli, ['run', '--acp'], place);
    const stream = ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout));
    const { agent } = client({ name: 'bench' })
      .onNotification('session/update', () => {})
      .connect(stream);
    await agent.request('initialize', { protocolVersion: PROTOCOL_VERSION });
    async function ask(text) {
      const { sessionId } = await agent.request('session/new', { cwd: place.cwd, mcpServers: [] });
      return agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
    }
    return { ask, close: () => child.kill() };
  },
  async HTTP(cli, { cwd, env }) {
    const apiKey = `${KEY}-token`;
    const child = spawn(cli, ['serve', '--port', '0'], {
      cwd,
      env: { ...env, CLI_SWITCH_SERVE_TOKEN: apiKey },
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const [baseURL] = /http:\S+\/v1/.exec(await once(child.stdout, 'data'));
    const { completions } = new OpenAI({ baseURL, apiKey }).chat;
    return {
      ask: (content) => completions.create({ model: 'auto', messages: [{ role: 'user', content }] }),
      close: () => child.kill(),
    };
  },
};

export async function doors(stage) {
  const place = { cwd: stage.repository(), env: stage.freshEnv() };
  writeFiles(place.env.HOME, { '.cli-switch/config.yaml': 'routing: { default_agent: claude-code }' });
  const rows = [];
  for (const [name, open] of Object.entries(DOORS)) {
    const opening = performance.now();
    const door = await open(stage.cli, place);
    const opened = performance.now() - opening;
    const sample = (task) => async () => {
      const started = performance.now();
      const reply = JSON.stringify(await door.ask(task));
      if (!reply.includes(ANSWER)) throw new Error(`${name} gave no answer: ${reply.slice(0, 2000)}`);
      return performance.now() - started;
    };
    const { short, long } = await interleave({ short: sample(QUESTION), long: sample(LONG_QUESTION) }, ROUNDS);
    await door.close?.();
    rows.push([name, ...[opened, short, long].map((ms) => ms.toFixed(0))]);
  }
  printTable('A question to Claude Code through each door, in ms', ['Door', 'Opening, once', 'Short', '470 kB'], rows);
}
