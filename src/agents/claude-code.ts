import { messagesTokens } from '../gateway/protocols/messages.ts';
import { type ForeignJson, parseForeignJson } from '../result/foreign-json.ts';
import {
  type Adapter,
  type AgentEvent,
  type Endpoint,
  getsShell,
  headerLines,
  type Launch,
  type LaunchRequest,
  mcpConfig,
  type OutputReader,
} from './adapter.ts';

const MODEL_VARIABLES = ['HAIKU', 'SONNET', 'OPUS', 'FABLE'].map((alias) => `ANTHROPIC_DEFAULT_${alias}_MODEL`);

function toolsFor(request: LaunchRequest): string[] {
  const { access, web } = request;
  return [
    'Read',
    'Grep',
    'Glob',
    ...(getsShell(request) ? ['Bash'] : []),
    ...(access === 'edit' ? ['Edit', 'Write'] : []),
    ...(web ? ['WebSearch', 'WebFetch'] : []),
  ];
}

function endpointEnv(endpoint: Endpoint): Record<string, string> {
  const { origin, key, proxied } = endpoint;
  const lines = headerLines(endpoint);
  return {
    ANTHROPIC_BASE_URL: origin,
    ...(proxied && { ANTHROPIC_AUTH_TOKEN: key }),
    ...(lines.length > 0 && { ANTHROPIC_CUSTOM_HEADERS: lines.join('\n') }),
  };
}

function launch(request: LaunchRequest): Launch {
  const { access, endpoint, home, model, effort, sessionId, instructions, images, mcpServers } = request;
  const tools = toolsFor(request);
  const servers = Object.keys(mcpServers);
  // Unlisted, the file tools stay inside the workspace; listed, they could reach any path.
  const allowed = [...tools.filter((tool) => /^(Bash|Web)/.test(tool)), ...servers.map((name) => `mcp__${name}`)];
  const realKey = endpoint && !endpoint.proxied ? endpoint.key : null;
  const content = [
    ...images.map(({ mediaType, base64 }) => ({
      type: 'image',
      source: { type: 'base64', media_type: mediaType, data: base64 },
    })),
    { type: 'text', text: request.prompt },
  ];
  return {
    args: [
      ...[
        '--print',
        '--output-format',
        'stream-json',
        '--input-format',
        'stream-json',
        '--verbose',
        `--model=${model}`,
      ],
      // A repository's settings could redirect the relay and run hooks.
      ...['--setting-sources', '', '--strict-mcp-config', '--disable-slash-commands'],
      // An allowlist, since bypass mode is refused as root.
      ...['--permission-mode', access === 'edit' ? 'acceptEdits' : 'dontAsk', `--tools=${tools.join(',')}`],
      ...(allowed.length > 0 ? [`--allowedTools=${allowed.join(',')}`] : []),
      ...['--add-dir', request.root, request.materialDir],
      ...(effort ? ['--effort', effort] : []),
      ...(sessionId ? [`--resume=${sessionId}`] : []),
      ...(instructions
        ? ['--append-system-prompt-file', `${home}/instructions.md`, '--system-prompt-snapshot', 'off']
        : []),
      ...(servers.length > 0 ? [`--mcp-config=${home}/mcp.json`] : []),
      // From a file, so that `env` in the agent's shell does not show it.
      ...(realKey ? ['--settings', JSON.stringify({ apiKeyHelper: 'cat "$HOME/key"' })] : []),
      ...request.extraArgs,
    ],
    env: {
      ...(endpoint && endpointEnv(endpoint)),
      ...(!/^(haiku|sonnet|opus|fable)$/.test(model) &&
        Object.fromEntries(MODEL_VARIABLES.map((name) => [name, model]))),
      // It will talk to loopback alone, so it need not spend its start on reading the system's certificates.
      ...(endpoint?.proxied && !request.web && servers.length === 0 && { CLAUDE_CODE_CERT_STORE: 'bundled' }),
      CLAUDE_CODE_MAX_RETRIES: String(request.retries),
      CLAUDE_CODE_NO_MODEL_FALLBACK: '1',
      CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: '1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      // Commits and pull requests are not its job here, and the `git status` that comes with them is slow in a large tree.
      CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: '1',
      // `@/path` in a task would inline that file.
      CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    },
    files: {
      ...(instructions && { 'instructions.md': instructions }),
      ...(servers.length > 0 && { 'mcp.json': mcpConfig(request) }),
      ...(realKey && { key: realKey }),
    },
    stdin: `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`,
  };
}

function readBlock(block: ForeignJson, role: string): AgentEvent[] {
  if (block?.type === 'tool_result') {
    const output = Array.isArray(block.content)
      ? block.content.map((part: ForeignJson) => part?.text ?? '').join('')
      : String(block.content ?? '');
    return [{ type: 'tool_result', id: String(block.tool_use_id), output, is_error: block.is_error === true }];
  }
  if (role !== 'assistant') return [];
  if (block?.type === 'text' && block.text) return [{ type: 'text', text: String(block.text) }];
  if (block?.type === 'thinking' && block.thinking) return [{ type: 'reasoning', text: String(block.thinking) }];
  return block?.type === 'tool_use'
    ? [{ type: 'tool_use', id: String(block.id), tool: String(block.name), input: block.input ?? null }]
    : [];
}

function readEvent(event: ForeignJson): AgentEvent[] {
  if (event?.type === 'system' && event.subtype === 'init') return [{ type: 'session', id: String(event.session_id) }];
  if (event?.subtype === 'api_retry')
    return [{ type: 'error', message: `the agent is retrying a request (${event.error})` }];
  if (Array.isArray(event?.message?.content))
    return event.message.content.flatMap((block: ForeignJson) => readBlock(block, event.type));
  if (event?.type !== 'result') return [];
  return [
    {
      type: 'final',
      // API failures also say "success".
      ok: event.subtype === 'success' && event.is_error === false,
      text: String(
        event.result ?? event.error?.message ?? event.errors?.join?.('; ') ?? (event.is_error ? event.subtype : ''),
      ),
      httpStatus: event.api_error_status ?? undefined,
      tokens: event.usage ? messagesTokens(event.usage) : undefined,
      denied: event.permission_denials?.map?.((denial: ForeignJson) => String(denial?.tool_name)),
    },
  ];
}

/** After a cut stream or an output limit it has the model go on, and its result holds only that last part. */
function createReader(): OutputReader {
  let begun = '';
  let latest = '';
  return {
    line(line) {
      const raw = parseForeignJson(line);
      if (raw?.isSynthetic) {
        if (/Resume directly/.test(line)) begun += latest;
        latest = '';
      }
      const events = readEvent(raw);
      for (const event of events) {
        if (event.type === 'text') latest += event.text;
        if (event.type === 'tool_use') [begun, latest] = ['', ''];
        if (event.type === 'final' && event.ok && !event.text.startsWith(begun)) event.text = begun + event.text;
      }
      return events;
    },
  };
}

export const claudeCode: Adapter = {
  launch,
  createReader,
  transcriptDirs: ['.claude/projects'],
  resumesAnywhere: true,
};
