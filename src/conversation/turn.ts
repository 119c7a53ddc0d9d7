import type { RunEvent, RunOptions, RunResult } from '../../generated/types.ts';
import { oneLine } from '../report/printable.ts';
import { showProgress } from '../report/progress.ts';
import { answerText, summaryText } from '../report/run-text.ts';
import { describeToolUse } from '../report/tool-use.ts';
import { addUsage } from '../result/usage.ts';
import { run } from '../run/entry.ts';
import { type Chat, requestFor } from './chat-state.ts';

/** Prints the agent's words and tool calls as they come, above the progress line. */
function watch({ output, host, say }: Chat): { onEvent(event: RunEvent): void; stop(): string } {
  const progress = showProgress(output, host.env, (line) => say(line, 'dim'));
  // A reviewer answers in JSON, which the result puts into words.
  const reviews = new Set<number | null>();
  let lastSaid = '';
  return {
    onEvent(event) {
      if (event.type === 'step_started' && event.role === 'review') reviews.add(event.step_id);
      if (event.type === 'tool_use') say(`  ${oneLine(describeToolUse(event.tool, event.input), 200)}`, 'dim');
      else if (event.type === 'text' && !reviews.has(event.step_id)) {
        lastSaid = event.text;
        say(lastSaid);
      } else if (event.type !== 'text' && !(event.type === 'done' && event.step.status === 'succeeded'))
        progress.onEvent(event);
    },
    stop() {
      progress.stop();
      return lastSaid;
    },
  };
}

async function runTurn(chat: Chat, task: string, options: RunOptions = {}): Promise<RunResult> {
  const { onEvent, stop } = watch(chat);
  const result = await chat.terminal.during((signal) =>
    run({ ...requestFor(chat, task), ...options, signal, onEvent }),
  );
  const lastSaid = stop();
  const { data, warnings } = result;
  if (data) {
    if (answerText(data) && answerText(data).trim() !== lastSaid.trim()) chat.say(answerText(data));
    chat.say(summaryText(data), 'dim');
    chat.spent = addUsage(chat.spent, data.usage);
    if (!warnings.some(({ code }) => code === 'RUN_NOT_STORED')) chat.head = data.run_id ?? chat.head;
  }
  for (const { message } of warnings) chat.say(`warning: ${message}`, 'yellow');
  return result;
}

export async function takeTurn(chat: Chat, task: string): Promise<void> {
  let { error } = await runTurn(chat, task);
  if (error?.code === 'NEEDS_EDIT') {
    if (!(await chat.terminal.confirm('That turn was read-only. Run it again with edits?'))) return;
    ({ error } = await runTurn(chat, task, { capability: 'write_code' }));
  }
  if (error?.code === 'CANCELLED') chat.say('interrupted', 'yellow');
  else if (error) chat.say(`error: ${error.message}\n  ${error.hint}`, 'red');
}
