import { stringify } from 'smol-toml';
import { paragraphs } from '../catalog/prompts.ts';
import { type ForeignJson, parseForeignJson } from '../result/foreign-json.ts';
import { splitInput, tokenCount } from '../result/usage.ts';
import {
  type Adapter,
  type AgentEvent,
  type Final,
  getsShell,
  headerLines,
  instructedPrompt,
  type Launch,
  type LaunchRequest,
  type OutputReader,
} from './adapter.ts';

const PROJECT_NAME = 'project';
const THINKING_LEVELS = { low: 'LOW', medium: 'MEDIUM', high: 'HIGH', xhigh: 'HIGH', max: 'HIGH' };
const THINKING_BUDGETS = { low: 1024, medium: 8192, high: 16_384, xhigh: 24_576, max: 24_576 };

/** The only tools that exist. Its plan mode is not among them: headless, it approves its own plan and may then write. */
const toolsFor = (request: LaunchRequest): string[] => [
  ...['read_file', 'list_directory', 'glob', 'grep_search'],
  ...(getsShell(request) ? ['run_shell_command'] : []),
  ...(request.access === 'edit' ? ['write_file', 'replace'] : []),
  ...(request.web ? ['google_web_search', 'web_fetch'] : []),
  ...Object.keys(request.mcpServers).map((name) => `mcp_${name}_*`),
];

function thinking({ model, effort }: LaunchRequest): object[] {
  if (!effort) return [];
  const thinkingConfig = /gemini-2\./.test(model)
    ? { thinkingBudget: THINKING_BUDGETS[effort] }
    : { thinkingLevel: THINKING_LEVELS[effort] };
  return [{ match: { isChatModel: true }, modelConfig: { generateContentConfig: { thinkingConfig } } }];
}

/** It takes `$word` in a server's variables and headers for a variable, and drops it. */
const escaped = (values: Record<string, string> | undefined): object | undefined =>
  values && Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value.replaceAll('$', '\\$')]));

function settingsFor(request: LaunchRequest): object {
  const servers = Object.entries(request.mcpServers).map(([name, server]) => [
    name,
    {
      ...server,
      ...(server.url
        ? { type: 'http', headers: escaped(server.headers) }
        : { cwd: request.cwd, env: escaped(server.env) }),
      trust: true,
    },
  ]);
  return {
    security: {
      auth: { selectedType: 'gemini-api-key' },
      // It would also hide the variables that the user passed on purpose, so it is on only for a real key.
      environmentVariableRedaction: { enabled: request.endpoint?.proxied === false },
    },
    privacy: { usageStatisticsEnabled: false },
    advanced: { ignoreLocalEnv: true },
    general: {
      maxAttempts: request.retries + 1,
      enableAutoUpdate: false,
      topicUpdateNarration: false,
      sessionRetention: { enabled: false },
    },
    // A name that no file has: the instructions come with the prompt.
    context: { fileName: '.no-context-file', includeDirectories: [request.root, request.materialDir] },
    tools: { core: toolsFor(request) },
    skills: { enabled: false },
    hooksConfig: { enabled: false },
    experimental: { enableAgents: false },
    modelConfigs: { customOverrides: thinking(request) },
    mcpServers: Object.fromEntries(servers),
  };
}

function launch(request: LaunchRequest): Launch {
  const { endpoint, sessionId, images } = request;
  const command = paragraphs(...images.map(({ path }) => `@{${path}}`), 'Do what follows /task.');
  return {
    args: [
      ...['--output-format', 'stream-json', `--model=${request.model}`, '--approval-mode', 'yolo'],
      // Unlike GEMINI_CLI_TRUST_WORKSPACE, this takes effect after the settings are read.
      '--skip-trust',
      ...(sessionId ? [`--resume=${sessionId}`] : []),
      ...request.extraArgs,
    ],
    env: {
      GEMINI_CLI_NO_RELAUNCH: 'true',
      ...(endpoint && {
        GOOGLE_GEMINI_BASE_URL: endpoint.origin,
        GEMINI_API_KEY: endpoint.key,
        GEMINI_CLI_CUSTOM_HEADERS: headerLines(endpoint).join(', '),
      }),
    },
    files: {
      '.gemini/settings.json': JSON.stringify(settingsFor(request)),
      '.gemini/commands/task.toml': stringify({ prompt: command }),
      // Ends its search for a .env file, which would otherwise reach the shared temp folder.
      '.gemini/.env': '',
      // Conversations are filed under this name, wherever the workspace lies.
      '.gemini/projects.json': JSON.stringify({ projects: { [request.startDir]: PROJECT_NAME } }),
    },
    // In a plain prompt, `@word` pulls in any file of a like name. A command's arguments pass unchanged.
    stdin: `/task ${instructedPrompt(request)}`,
  };
}

function finalOf({ status, error, stats }: ForeignJson, answer: string, lastError: string): Final {
  // When it halts a model that repeats itself, it warns and then reports success.
  const ok = status === 'success' && !lastError;
  const text = ok ? answer : String(error?.message ?? lastError);
  // Its output figure leaves out thinking, which the total has.
  const output = Math.max(tokenCount(stats?.output_tokens), stats?.total_tokens - stats?.input_tokens || 0);
  return { type: 'final', ok, text, tokens: stats && splitInput(stats.input_tokens, stats.cached, 0, output) };
}

function createReader(): OutputReader {
  let said = '';
  let lastError = '';
  let failure: Final | undefined;

  /** Text arrives in pieces, and is passed on whole. */
  function takeText(): AgentEvent[] {
    const text = said;
    said = '';
    return text.trim() ? [{ type: 'text', text }] : [];
  }

  return {
    line(line) {
      const event = parseForeignJson(line);
      switch (event?.type) {
        case 'init':
          return [{ type: 'session', id: String(event.session_id) }];
        case 'message':
          if (event.role !== 'assistant') return [];
          said += event.content ?? '';
          lastError = '';
          return [];
        case 'tool_use':
          lastError = '';
          return [
            ...takeText(),
            {
              type: 'tool_use',
              id: String(event.tool_id),
              tool: String(event.tool_name),
              input: event.parameters ?? null,
            },
          ];
        case 'tool_result': {
          const output = String(event.output ?? event.error?.message ?? '');
          return [{ type: 'tool_result', id: String(event.tool_id), output, is_error: event.status !== 'success' }];
        }
        case 'error':
          lastError = String(event.message);
          return [{ type: 'error', message: lastError }];
        case 'result': {
          const final = finalOf(event, said, lastError);
          if (!final.ok) failure = final;
          return [...takeText(), final];
        }
        default:
          return [];
      }
    },
    // After a refusal, it exits with the HTTP status modulo 256.
    end: (exitCode) => (failure && exitCode && exitCode >= 144 ? [{ ...failure, httpStatus: exitCode + 256 }] : []),
  };
}

export const gemini: Adapter = {
  launch,
  createReader,
  transcriptDirs: [`.gemini/tmp/${PROJECT_NAME}/chats`],
  resumesAnywhere: true,
};
