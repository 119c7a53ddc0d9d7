import type { SessionUpdate, ToolKind } from '@agentclientprotocol/sdk';
import type { RunEvent, RunResult } from '../../../generated/types.ts';
import { fenced } from '../../catalog/prompts.ts';
import { oneLine } from '../../report/printable.ts';
import { describeEvent } from '../../report/progress.ts';
import { answerText, summaryText } from '../../report/run-text.ts';

const TITLE_LENGTH = 200;
const KINDS: [RegExp, ToolKind][] = [
  [/web|fetch/i, 'fetch'],
  [/bash|shell|exec|command/i, 'execute'],
  [/edit|^write|patch|replace|file_change/i, 'edit'],
  [/grep|glob|search|list/i, 'search'],
  [/read|view/i, 'read'],
];

export const message = (text: string): SessionUpdate => ({
  sessionUpdate: 'agent_message_chunk',
  content: { type: 'text', text: `${text}\n\n` },
});

const thought = (text: string): SessionUpdate => ({
  sessionUpdate: 'agent_thought_chunk',
  content: { type: 'text', text: `${text}\n\n` },
});

export interface TurnView {
  onEvent(event: RunEvent): void;
  /** Ends the turn with what cli-switch observed, which may differ from what the agent said. */
  finish(result: RunResult): void;
}

/** Shows one run in an editor. Steps and the agent's tool uses are both tool calls there. */
export function showTurn(send: (update: SessionUpdate) => void): TurnView {
  const open = new Set<string>();
  let lastText = '';

  function begin(toolCallId: string, event: RunEvent, kind: ToolKind, rawInput?: unknown): void {
    open.add(toolCallId);
    const title = oneLine(describeEvent(event) ?? '', TITLE_LENGTH);
    send({ sessionUpdate: 'tool_call', toolCallId, title, kind, status: 'in_progress', rawInput });
  }

  function end(toolCallId: string, ok: boolean, output?: string): void {
    if (!open.delete(toolCallId)) return;
    send({
      sessionUpdate: 'tool_call_update',
      toolCallId,
      status: ok ? 'completed' : 'failed',
      content: output ? [{ type: 'content', content: { type: 'text', text: fenced(output) } }] : [],
    });
  }

  return {
    onEvent(event) {
      // An agent's own ids start again in each step.
      const step = `${event.run_id}/${event.step_id}`;
      switch (event.type) {
        case 'text':
          lastText = event.text;
          return send(message(event.text));
        case 'reasoning':
          return send(thought(event.text));
        case 'run_started':
        case 'error':
          return send(thought(describeEvent(event) ?? ''));
        case 'step_started':
          return begin(step, event, event.command ? 'execute' : 'other');
        case 'done':
          return end(step, event.step.status === 'succeeded', event.step.error?.message);
        case 'tool_use': {
          const kind = KINDS.find(([pattern]) => pattern.test(event.tool))?.[1] ?? 'other';
          return begin(`${step}/${event.id}`, event, kind, event.input);
        }
        case 'tool_result':
          return end(`${step}/${event.id}`, !event.is_error, event.output);
      }
    },
    finish({ data, warnings }) {
      for (const id of open) end(id, false);
      if (!data) return;
      const answer = answerText(data).trim();
      if (answer && answer !== lastText.trim()) send(message(answer));
      send(message(fenced([summaryText(data), ...warnings.map((each) => `warning: ${each.message}`)].join('\n'))));
    },
  };
}
