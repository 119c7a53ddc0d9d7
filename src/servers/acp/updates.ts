import type { SessionUpdate, ToolKind } from '@agentclientprotocol/sdk';
import type { RunEvent, RunResult } from '../../../generated/types.ts';
import { fenced } from '../../catalog/prompts.ts';
import { Narration } from '../../report/narration.ts';
import { oneLine } from '../../report/printable.ts';
import { describeEvent } from '../../report/progress.ts';
import { summaryText } from '../../report/run-text.ts';
import { kindOfTool } from '../../report/tool-use.ts';

const TITLE_LENGTH = 200;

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
  const narration = new Narration();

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
      const said = narration.messageIn(event);
      if (said) return send(message(said));
      // An agent's own ids start again in each step.
      const step = `${event.run_id}/${event.step_id}`;
      switch (event.type) {
        case 'reasoning':
          return send(thought(event.text));
        case 'run_started':
        case 'error':
          return send(thought(describeEvent(event) ?? ''));
        case 'step_started':
          return begin(step, event, event.command ? 'execute' : 'other');
        case 'done':
          return end(step, event.step.status === 'succeeded', event.step.error?.message);
        case 'tool_use':
          return begin(`${step}/${event.id}`, event, kindOfTool(event.tool), event.input);
        case 'tool_result':
          return end(`${step}/${event.id}`, !event.is_error, event.output);
      }
    },
    finish({ data, warnings }) {
      for (const id of open) end(id, false);
      if (!data) return;
      const answer = narration.unsaidAnswer(data);
      if (answer) send(message(answer));
      send(message(fenced([summaryText(data), ...warnings.map((each) => `warning: ${each.message}`)].join('\n'))));
    },
  };
}
