import { stringify } from 'smol-toml';
import { type ForeignJson, parseForeignJson } from '../result/foreign-json.ts';
import { splitInput } from '../result/usage.ts';
import type { Adapter, AgentEvent, Launch, LaunchRequest, OutputReader } from './adapter.ts';

// Each calls home, runs the repository's code, retries without end or only costs time.
const FEATURES_OFF = [
  'plugins',
  'apps',
  'hooks',
  'shell_snapshot',
  'unbounded_connection_retries',
  'goals',
  'enable_request_compression',
  'image_generation',
];

const INSTRUCTIONS_HEADING = '# Instructions for this job\n\n';

function launch(request: LaunchRequest): Launch {
  const { access, sandboxed, endpoint, home, effort, instructions, sessionId, mcpServers } = request;
  // Its own sandbox cannot nest inside ours, nor start in most containers.
  const ownSandbox = access === 'read_only' && !sandboxed;
  const config = {
    model: request.model,
    model_reasoning_effort: effort ?? undefined,
    approval_policy: 'never',
    sandbox_mode: ownSandbox ? 'read-only' : 'danger-full-access',
    // A login shell would replace PATH.
    allow_login_shell: false,
    web_search: request.web ? 'live' : 'disabled',
    project_doc_max_bytes: 0,
    // Creating its databases is half of a turn's time. Only resuming needs them; a new session does without.
    sqlite_home: sessionId ? undefined : '/dev/null',
    developer_instructions: instructions ? INSTRUCTIONS_HEADING + instructions : undefined,
    ...(endpoint && {
      model_provider: 'relay',
      model_providers: {
        relay: {
          name: 'relay',
          base_url: endpoint.versioned,
          experimental_bearer_token: endpoint.key,
          http_headers: endpoint.headers,
          request_max_retries: endpoint.proxied ? 0 : request.retries,
          stream_max_retries: request.retries,
        },
      },
    }),
    features: Object.fromEntries(FEATURES_OFF.map((feature) => [feature, false])),
    agents: { enabled: false },
    skills: { include_instructions: false, bundled: { enabled: false } },
    analytics: { enabled: false },
    mcp_servers: Object.fromEntries(
      Object.entries(mcpServers).map(([name, { headers, ...server }]) => [
        name,
        { ...server, http_headers: headers, required: true, default_tools_approval_mode: 'approve' },
      ]),
    ),
  };
  return {
    args: [
      'exec',
      '--json',
      '--skip-git-repo-check',
      // A resumed session would go back to the folder and the access that it began with.
      `--sandbox=${config.sandbox_mode}`,
      `--cd=${request.cwd}`,
      ...request.extraArgs,
      ...(sessionId ? ['resume', sessionId] : []),
      ...request.images.map(({ path }) => `--image=${path}`),
      '-',
    ],
    env: { CODEX_HOME: `${home}/.codex` },
    files: { '.codex/config.toml': stringify(config) },
    stdin: request.prompt,
    sandboxProbe: ownSandbox ? ['sandbox', '--', 'true'] : undefined,
  };
}

function toolOf(item: ForeignJson): { tool: string; input: unknown; output: string } | null {
  if (item.type === 'command_execution')
    return { tool: 'shell', input: { command: item.command }, output: String(item.aggregated_output ?? '') };
  if (item.type === 'file_change')
    return {
      tool: 'apply_patch',
      input: { path: item.changes?.map?.((change: ForeignJson) => change?.path).join(', ') },
      output: '',
    };
  if (item.type === 'web_search') return { tool: 'web_search', input: { query: item.query }, output: '' };
  if (item.type !== 'mcp_tool_call') return null;
  return {
    tool: `${item.server}.${item.tool}`,
    input: item.arguments ?? null,
    output: JSON.stringify(item.result ?? item.error ?? ''),
  };
}

function createReader(): OutputReader {
  const announced = new Set<string>();
  let answer = '';

  function readItem(item: ForeignJson, completed: boolean): AgentEvent[] {
    const call = toolOf(item);
    if (call) {
      const id = String(item.id);
      const use: AgentEvent[] = announced.has(id) ? [] : [{ type: 'tool_use', id, tool: call.tool, input: call.input }];
      announced.add(id);
      // A message before a tool call is a progress note, not the answer.
      if (use.length > 0) answer = '';
      return completed
        ? [
            ...use,
            {
              type: 'tool_result',
              id,
              output: call.output,
              is_error: item.status === 'failed' || Boolean(item.exit_code),
            },
          ]
        : use;
    }
    if (!completed || !item.text) return [];
    if (item.type === 'reasoning') return [{ type: 'reasoning', text: String(item.text) }];
    if (item.type !== 'agent_message') return [];
    answer = String(item.text);
    return [{ type: 'text', text: answer }];
  }

  return {
    line(line) {
      const event = parseForeignJson(line);
      if (event?.item) return readItem(event.item, event.type === 'item.completed');
      if (event?.type === 'thread.started') return [{ type: 'session', id: String(event.thread_id) }];
      if (event?.type === 'error') return [{ type: 'error', message: String(event.message) }];
      if (event?.type === 'turn.failed') {
        const text = String(event.error?.message);
        return [
          {
            type: 'final',
            ok: false,
            text,
            httpStatus: Number(/status:? (\d{3})/.exec(text)?.[1]) || (/high demand/.test(text) ? 500 : undefined),
          },
        ];
      }
      if (event?.type !== 'turn.completed') return [];
      const { input_tokens, cached_input_tokens, cache_write_input_tokens, output_tokens } = event.usage ?? {};
      return [
        {
          type: 'final',
          ok: true,
          text: answer,
          tokens: splitInput(input_tokens, cached_input_tokens, cache_write_input_tokens, output_tokens),
          cumulative: true,
        },
      ];
    },
  };
}

/** Codex ignores `developer_instructions` when it resumes, so a turn that may edit would still be told that it may not. */
function reinstruct(transcript: string, instructions: string): string {
  const revise = (line: string): string => {
    const record = line.includes(INSTRUCTIONS_HEADING.trim()) ? parseForeignJson(line) : null;
    if (!record) return line;
    // A compacted history holds its messages deeper down.
    return JSON.stringify(record, (_, value: ForeignJson) => {
      if (value?.role !== 'developer' || !Array.isArray(value.content)) return value;
      const content = value.content.map((part: ForeignJson) =>
        part?.text?.startsWith?.(INSTRUCTIONS_HEADING) ? { ...part, text: INSTRUCTIONS_HEADING + instructions } : part,
      );
      return { ...value, content };
    });
  };
  return transcript.split('\n').map(revise).join('\n');
}

export const codex: Adapter = {
  launch,
  createReader,
  reinstruct,
  transcriptDirs: ['.codex/sessions'],
  resumesAnywhere: true,
};
