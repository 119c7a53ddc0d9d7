import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import type { RunData, RunEvent, RunResult, Usage } from '../../../generated/types.ts';
import { answerText } from '../../report/run-text.ts';
import { describeToolUse } from '../../report/tool-use.ts';
import { totalTokens } from '../../result/usage.ts';
import type { CompletionRequest } from './completion-request.ts';
import { sendJson } from './exchange.ts';

const KEEP_ALIVE_MS = 10_000;

export interface Reply {
  onEvent?(event: RunEvent): void;
  succeed(result: RunResult, data: RunData): void;
}

const identityOf = (model: string) => ({
  id: `chatcmpl-${randomUUID()}`,
  created: Math.floor(Date.now() / 1000),
  model,
});

const usageOf = (usage: Usage) => ({
  prompt_tokens: totalTokens(usage) - usage.output_tokens,
  completion_tokens: usage.output_tokens,
  total_tokens: totalTokens(usage),
  prompt_tokens_details: { cached_tokens: usage.cached_input_tokens },
});

export const eventOf = (value: unknown): string => `data: ${JSON.stringify(value)}\n\n`;

function wholeReply(response: ServerResponse, model: string): Reply {
  return {
    succeed(result, data) {
      const message = { role: 'assistant', content: answerText(data), refusal: null };
      sendJson(response, {
        ...identityOf(model),
        object: 'chat.completion',
        choices: [{ index: 0, message, logprobs: null, finish_reason: 'stop' }],
        usage: usageOf(data.usage),
        cli_switch: result,
      });
    },
  };
}

/**
 * The work goes out as reasoning, and only the checked answer as content: a stream cannot take back
 * the words of an agent that then fails, or whose work the tests refuse.
 */
function streamedReply(response: ServerResponse, { model, streamUsage }: CompletionRequest): Reply {
  const identity = { ...identityOf(model), object: 'chat.completion.chunk' };
  const chunk = (delta: object, finish: 'stop' | null = null) => ({
    ...identity,
    choices: [{ index: 0, delta, logprobs: null, finish_reason: finish }],
  });
  // The headers wait for the first sign of work, so that an early failure still gets its HTTP status.
  function write(text: string): void {
    if (response.writableEnded) return;
    if (!response.headersSent)
      response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .write(eventOf(chunk({ role: 'assistant', content: '' })));
    response.write(text);
  }
  const keepAlive = setInterval(() => write(': working\n\n'), KEEP_ALIVE_MS).unref();
  finished(response, () => clearInterval(keepAlive));
  const think = (text: string): void => write(eventOf(chunk({ reasoning_content: `${text}\n` })));
  // A message is a note on the work when more work follows it; the last one is the answer.
  let note = '';
  return {
    onEvent(event) {
      if (event.type !== 'text' && event.type !== 'reasoning' && event.type !== 'tool_use') return;
      if (note) think(note);
      note = event.type === 'text' ? event.text : '';
      if (event.type === 'reasoning') think(event.text);
      if (event.type === 'tool_use') think(describeToolUse(event.tool, event.input));
    },
    succeed(result, data) {
      write(eventOf(chunk({ content: answerText(data) })));
      write(eventOf({ ...chunk({}, 'stop'), cli_switch: result }));
      if (streamUsage) write(eventOf({ ...identity, choices: [], usage: usageOf(data.usage) }));
      response.end('data: [DONE]\n\n');
    },
  };
}

export const replyTo = (response: ServerResponse, request: CompletionRequest): Reply =>
  request.stream ? streamedReply(response, request) : wholeReply(response, request.model);
