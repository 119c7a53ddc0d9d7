import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import envelopeShape from '../../../generated/shapes/envelope.ts';
import { version } from '../../../package.json';
import { guardedSettings, type Settings } from '../../config/settings.ts';
import { logProgress } from '../../report/progress.ts';
import { envelope } from '../../result/envelope.ts';
import { SwitchError, toResultError } from '../../result/errors.ts';
import type { Redactor } from '../../result/redaction.ts';
import { type RunRequest, readRequest } from '../../run/request.ts';
import { readText } from '../../validation/text-file.ts';
import { argumentReader } from './arguments.ts';
import { LiveRuns } from './live-runs.ts';
import { createTools } from './tools.ts';

// Some clients show a model only this and the tools' names, until it asks for more.
const INSTRUCTIONS =
  'Hands a coding task in this project to another agent, such as Codex or Claude Code, and checks its work. ' +
  'Use run_task to delegate a change, or to get a review or a second opinion from another model.';

export interface McpHost {
  input: Readable;
  output: Writable;
  signal: AbortSignal;
  redactor: Redactor;
  note(line: string): void;
}

/** Settings are read anew for each call. A --config file needs no trust and may lie where an agent can write. */
function settingsReader(fixed: RunRequest, redactor: Redactor): () => Promise<Settings> {
  const { options, host } = readRequest(fixed);
  const configText = (): string | undefined => options.config && readText(options.config, 'config', 'CONFIG_INVALID');
  const atStart = configText();
  return async () => {
    if (configText() !== atStart)
      throw new SwitchError(
        'CONFIG_INVALID',
        `${options.config} has changed since the server started`,
        'ask the user to check the file and restart the server',
      );
    return guardedSettings(options, { cwd: host.base_dir, env: host.env, redactor });
  };
}

/** Serves until the client leaves or the signal aborts; then cancels the runs and waits for their patches. */
export async function serveMcp(fixed: RunRequest, { input, output, signal, redactor, note }: McpHost): Promise<void> {
  const departure = new AbortController();
  const closing = AbortSignal.any([signal, departure.signal]);
  const runs = new LiveRuns(closing);
  const tools = createTools(fixed, runs);
  const readSettings = settingsReader(fixed, redactor);
  const readArguments = argumentReader();
  // McpServer takes Zod schemas, and the options are defined in JSON Schema.
  const server = new Server(
    { name: 'cli-switch', version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ call: _, ...tool }) => ({ ...tool, outputSchema: envelopeShape.schema })),
  }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `there is no tool "${params.name}"`);
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const { onEvent, stop } = logProgress((message) => {
      if (progressToken === undefined) return;
      const notification = { progressToken, progress: ++progress, message };
      sendNotification({ method: 'notifications/progress', params: notification }).catch(() => {});
    });
    const answer = async () =>
      tool.call(readArguments(tool.inputSchema, params.arguments), { settings: await readSettings(), signal, onEvent });
    const result = redactor.value(
      await answer()
        .catch((thrown) => envelope(null, toResultError(thrown)))
        .finally(stop),
    );
    return {
      content: [{ type: 'text', text: JSON.stringify(result) }],
      structuredContent: { ...result },
      isError: !result.ok,
    };
  });

  const leave = (): void => departure.abort();
  server.onerror = ({ message }) => note(`mcp: ${message}`);
  server.onclose = leave;
  input.on('end', leave);
  output.on('error', leave);
  await server.connect(new StdioServerTransport(input, output));
  if (!closing.aborted) await once(closing, 'abort');
  input.destroy();
  await runs.settled();
}
