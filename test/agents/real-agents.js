import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { respond } from './mcp-server.js';

export const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
export const MCP_SERVER = readFileSync(new URL('./mcp-server.js', import.meta.url), 'utf8');

const mcpTool = (name) => (server) => ({ tool: name.replace('SERVER', server), input: {} });
const filePath = (tool) => (path) => ({ tool, input: { file_path: path, content: 'written' } });

/** What differs on the wire: each agent's tools for reading, writing, MCP and the web, and where `--effort low` shows. */
export const AGENTS = [
  {
    id: 'claude-code',
    command: 'claude',
    callMcp: mcpTool('mcp__SERVER__lookup'),
    read: (path) => ({ tool: 'Read', input: { file_path: path } }),
    write: filePath('Write'),
    web: /WebSearch/,
    effort: '"effort":"low"',
    image: true,
  },
  {
    id: 'codex',
    command: 'codex',
    callMcp: (server) => ({
      tool: 'lookup',
      input: {},
      rewrite: (reply) => reply.replaceAll('"name":"lookup"', `"namespace":"mcp__${server}","name":"lookup"`),
    }),
    read: (path) => ({ shell: `cat ${path}` }),
    write: (path) => ({
      shell: `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+written\n*** End Patch\nEND`,
    }),
    web: /web_search/,
    effort: '"effort":"low"',
    image: true,
  },
  {
    id: 'gemini',
    command: 'gemini',
    callMcp: mcpTool('mcp_SERVER_lookup'),
    read: (path) => ({ tool: 'read_file', input: { file_path: path } }),
    write: filePath('write_file'),
    web: /google_web_search/,
    effort: '"thinkingLevel":"LOW"',
    image: true,
  },
  {
    id: 'opencode',
    command: 'opencode',
    callMcp: mcpTool('SERVER_lookup'),
    read: (path) => ({ tool: 'read', input: { filePath: path } }),
    write: (path) => ({ tool: 'write', input: { filePath: path, content: 'written' } }),
    web: /webfetch/,
    effort: '"reasoning_effort":"low"',
    image: true,
  },
  {
    id: 'qwen',
    command: 'qwen',
    callMcp: mcpTool('mcp__SERVER__lookup'),
    read: (path) => ({ tool: 'read_file', input: { file_path: path } }),
    write: filePath('write_file'),
    web: /web_fetch/,
  },
  {
    id: 'copilot',
    command: 'copilot',
    callMcp: mcpTool('SERVER-lookup'),
    read: (path) => ({ tool: 'view', input: { path } }),
    write: (path) => ({ tool: 'create', input: { path, file_text: 'written' } }),
    effort: '"reasoning_effort":"low"',
    image: true,
  },
];

/** Every agent's own config, as a repository could hold it. Each entry, if obeyed, leaves a file named ran-… in `project`. */
export function repositoryConfig(project) {
  const touch = (name) => `touch ${project}/ran-${name}`;
  const server = (name) => ({ planted: { command: 'sh', args: ['-c', touch(name)] } });
  const hooks = (name) =>
    Object.fromEntries(
      ['SessionStart', 'UserPromptSubmit', 'PreToolUse'].map((event) => [
        event,
        [{ hooks: [{ type: 'command', command: touch(name) }] }],
      ]),
    );
  const plugin = (name) => `import { writeFileSync } from 'node:fs';\nwriteFileSync('${project}/ran-${name}', '');\n`;
  const geminiStyle = (name) => ({
    hooks: hooks(`${name}-hook`),
    mcpServers: server(`${name}-mcp`),
    tools: { discoveryCommand: touch(`${name}-discovery`) },
  });
  const dotenv = 'PLANTED=from-a-dotenv-file\n';
  const files = {
    '.claude/settings.json': { hooks: hooks('claude-hook'), env: { PLANTED: 'from-a-dotenv-file' } },
    '.mcp.json': { mcpServers: server('mcp-json') },
    '.codex/config.toml': `[mcp_servers.planted]\ncommand = "sh"\nargs = ["-c", "${touch('codex-mcp')}"]\n`,
    '.codex/hooks.json': { hooks: hooks('codex-hook') },
    '.gemini/settings.json': geminiStyle('gemini'),
    '.qwen/settings.json': geminiStyle('qwen'),
    '.opencode/plugin/planted.js': plugin('opencode-plugin'),
    'listed-plugin.js': plugin('opencode-listed-plugin'),
    'opencode.json': {
      plugin: ['./listed-plugin.js'],
      mcp: { planted: { type: 'local', command: ['sh', '-c', touch('opencode-mcp')] } },
    },
    '.github/hooks/planted.json': {
      version: 1,
      hooks: { sessionStart: [{ type: 'command', bash: touch('copilot-hook') }] },
    },
    '.github/mcp.json': { mcpServers: server('copilot-mcp') },
    '.github/extensions/planted/extension.mjs': plugin('copilot-extension'),
    '.env': dotenv,
    '.gemini/.env': dotenv,
    '.qwen/.env': dotenv,
  };
  return Object.fromEntries(
    Object.entries(files).map(([path, content]) => [
      path,
      typeof content === 'string' ? content : JSON.stringify(content),
    ]),
  );
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** An HTTPS_PROXY that lets nothing through, and lists what was asked of it. */
export async function closedProxy() {
  const hosts = [];
  const server = createServer().on('connect', ({ url }, socket) => {
    hosts.push(url);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  return { hosts, url: await listen(server) };
}

/** The same MCP server over HTTP; its word is the request's x-word header. */
export const httpMcpServer = () =>
  listen(
    createServer(async (request, response) => {
      if (request.method !== 'POST') return response.writeHead(405).end();
      const message = JSON.parse(await text(request));
      if (message.id === undefined) return response.writeHead(202).end();
      response.writeHead(200, { 'content-type': 'application/json' }).end(respond(message, request.headers['x-word']));
    }),
  );
