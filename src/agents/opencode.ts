import { relative } from 'node:path';
import type { Effort, Protocol } from '../../generated/types.ts';
import { type ForeignJson, parseForeignJson } from '../result/foreign-json.ts';
import { addTokens, type Tokens, tokenCount } from '../result/usage.ts';
import {
  type Adapter,
  type AgentEvent,
  getsShell,
  type Launch,
  type LaunchRequest,
  type OutputReader,
} from './adapter.ts';

const DATABASE_DIR = 'conversations';
// A relay that answers with a web page makes it loop as fast as it can.
const MOST_UNREADABLE_REPLIES = 3;

// Each is built in, so nothing is downloaded.
const CLIENTS: Record<Protocol, { npm: string; effort(effort: Effort): object }> = {
  chat: { npm: '@ai-sdk/openai-compatible', effort: (reasoningEffort) => ({ reasoningEffort }) },
  responses: { npm: '@ai-sdk/openai', effort: (reasoningEffort) => ({ reasoningEffort, forceReasoning: true }) },
  messages: { npm: '@ai-sdk/anthropic', effort: (effort) => ({ effort }) },
  gemini: {
    npm: '@ai-sdk/google',
    effort: (effort) => ({ thinkingConfig: { thinkingLevel: /^(low|medium)$/.test(effort) ? effort : 'high' } }),
  },
};

/** The last rule that fits counts. Nothing is left at "ask", which would end the run with no answer. */
function permissionsFor(request: LaunchRequest): object {
  const { root, cwd, startDir, materialDir, access, web, mcpServers } = request;
  const allowed = [
    ...['read', 'glob', 'grep', 'todowrite'],
    ...(getsShell(request) ? ['bash'] : []),
    ...(web ? ['webfetch', 'websearch'] : []),
    ...Object.keys(mcpServers).map((name) => `${name.replace(/[^\w-]/g, '_')}_*`),
  ];
  // Its edit rules are relative to where it starts.
  const edit = startDir === cwd ? 'allow' : { '*': 'deny', [`${relative(startDir, root)}/*`]: 'allow' };
  return {
    '*': 'deny',
    ...Object.fromEntries(allowed.map((tool) => [tool, 'allow'])),
    ...(access === 'edit' && { edit }),
    external_directory: request.sandboxed
      ? 'allow'
      : { '*': 'deny', [`${root}/*`]: 'allow', [`${materialDir}/*`]: 'allow' },
  };
}

/** Its own check of a path does not follow links, and a repository can aim one at a secret. */
const linkGuard = ({ root, materialDir, startDir }: LaunchRequest): string => `
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
const folders = ${JSON.stringify([root, materialDir])}.map((folder) => realpathSync(folder) + '/');
export const guard = async () => ({
  'tool.execute.before': async ({ tool }, { args }) => {
    if (!['read', 'grep', 'glob'].includes(tool)) return;
    const path = resolve(${JSON.stringify(startDir)}, (tool === 'read' ? args.filePath : args.path) ?? '');
    if (existsSync(path) && !folders.some((folder) => (realpathSync(path) + '/').startsWith(folder)))
      throw new Error(path + ' is outside the project');
  },
});
`;

function configFor(request: LaunchRequest): object {
  const { endpoint, model, effort, home, instructions, mcpServers } = request;
  const client = CLIENTS[endpoint?.protocol ?? 'chat'];
  const servers = Object.entries(mcpServers).map(([name, { command, args = [], env, url, headers }]) => [
    name,
    url
      ? { type: 'remote', url, headers, oauth: false }
      : { type: 'local', command: [command, ...args], environment: env, cwd: request.cwd },
  ]);
  const seesImages = { attachment: true, modalities: { input: ['text', 'image'], output: ['text'] } };
  return {
    snapshot: false,
    share: 'disabled',
    // Both start programs that the repository supplies.
    formatter: false,
    lsp: false,
    permission: permissionsFor(request),
    instructions: instructions ? [`${home}/instructions.md`] : [],
    mcp: Object.fromEntries(servers),
    ...(endpoint && {
      enabled_providers: ['relay'],
      provider: {
        relay: {
          npm: client.npm,
          options: { baseURL: endpoint.versioned, apiKey: endpoint.key, headers: endpoint.headers },
          models: { [model]: { ...seesImages, options: effort ? client.effort(effort) : {} } },
        },
      },
    }),
  };
}

function launch(request: LaunchRequest): Launch {
  const { home, sessionId, instructions, startDir, cwd, endpoint } = request;
  const start = relative(home, startDir);
  return {
    args: [
      ...['run', '--format', 'json', '--thinking', `--model=${endpoint ? 'relay/' : ''}${request.model}`],
      // Without a title, it asks the model for one.
      ...['--title', 'cli-switch', '--print-logs', '--log-level', 'ERROR'],
      ...(sessionId ? [`--session=${sessionId}`] : []),
      ...request.images.map(({ path }) => `--file=${path}`),
      ...request.extraArgs,
    ],
    env: {
      OPENCODE_CONFIG: `${home}/opencode-config.json`,
      OPENCODE_DB: `${home}/${DATABASE_DIR}/opencode.db`,
      OPENCODE_DISABLE_PROJECT_CONFIG: '1',
      OPENCODE_DISABLE_EXTERNAL_SKILLS: '1',
      OPENCODE_DISABLE_CLAUDE_CODE: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER: '1',
      ...(request.web && { OPENCODE_ENABLE_EXA: '1' }),
    },
    files: {
      // Escaped, since it would fill in `{env:…}` and `{file:…}` wherever they stand.
      'opencode-config.json': JSON.stringify(configFor(request)).replace(/\{(?=env:|file:)/g, '\\u007b'),
      // It installs its plugin package here at each start. The agent's own npm commands keep the network.
      '.config/opencode/.npmrc': 'offline=true\n',
      ...(!getsShell(request) && { '.config/opencode/plugin/link-guard.js': linkGuard(request) }),
      [`${DATABASE_DIR}/.keep`]: '',
      ...(instructions && { 'instructions.md': instructions }),
      // It looks for plugins up to the nearest repository's root; without one, in the shared temp folder too.
      ...(startDir !== cwd && {
        [`${start}/.git/HEAD`]: 'ref: refs/heads/main\n',
        [`${start}/.git/objects/.keep`]: '',
        [`${start}/.git/refs/.keep`]: '',
      }),
    },
    stdin: request.prompt,
  };
}

const tokensOf = (tokens: ForeignJson): Tokens => ({
  input_tokens: tokenCount(tokens?.input),
  cached_input_tokens: tokenCount(tokens?.cache?.read),
  cache_write_tokens: tokenCount(tokens?.cache?.write),
  output_tokens: tokenCount(tokens?.output) + tokenCount(tokens?.reasoning),
});

function toolEvents({ callID, tool, state }: ForeignJson): AgentEvent[] {
  const id = String(callID);
  const failed = state?.status === 'error' || Boolean(state?.metadata?.exit);
  return [
    { type: 'tool_use', id, tool: String(tool), input: state?.input ?? null },
    { type: 'tool_result', id, output: String(state?.output ?? state?.error ?? ''), is_error: failed },
  ];
}

function createReader(): OutputReader {
  let texts: string[] = [];
  let tokens: Tokens | undefined;
  let failure: { text: string; httpStatus?: number } | undefined;
  let inStep = false;
  let reason: string | undefined;
  let unreadable = 0;

  function finishStep(part: ForeignJson): AgentEvent[] {
    inStep = false;
    reason = part?.reason;
    failure = undefined;
    tokens = addTokens(tokens ?? tokensOf(null), tokensOf(part?.tokens));
    unreadable = reason === 'unknown' ? unreadable + 1 : 0;
    if (unreadable < MOST_UNREADABLE_REPLIES) return [];
    failure = { text: 'the replies that it gets are not those of a model', httpStatus: 200 };
    return [{ type: 'final', ok: false, ...failure, tokens }];
  }

  return {
    line(line) {
      const { type, part, error, sessionID } = parseForeignJson(line) ?? {};
      if (type === 'step_start') {
        inStep = true;
        texts = [];
        return [{ type: 'session', id: String(sessionID) }];
      }
      if (type === 'step_finish') return finishStep(part);
      if (type === 'tool_use' && part) return toolEvents(part);
      if (type === 'error')
        failure = { text: String(error?.data?.message ?? error?.name), httpStatus: error?.data?.statusCode };
      if ((type !== 'text' && type !== 'reasoning') || !part?.text) return [];
      if (type === 'text') texts.push(String(part.text));
      return [{ type, text: String(part.text) }];
    },
    end(exitCode) {
      if (failure) return [{ type: 'final', ok: false, ...failure, tokens }];
      if (exitCode !== 0 || !reason) return [];
      const ok = reason === 'stop';
      return [{ type: 'final', ok, text: ok ? texts.join('\n') : `its last reply ended with "${reason}"`, tokens }];
    },
    // It reports a tool only once that has finished.
    mayBeWorking: () => inStep,
  };
}

export const opencode: Adapter = { launch, createReader, transcriptDirs: [DATABASE_DIR], resumesAnywhere: false };
