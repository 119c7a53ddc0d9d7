import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { RunEvent } from '../../generated/types.ts';
import { attempt, EVENTS_FILE } from '../history/folders.ts';
import type { FoundRun } from '../history/stored-run.ts';
import { describeToolUse, kindOfTool } from '../report/tool-use.ts';

/** Whether the agent named a file in an edit or a command. A patch cannot tell its work from what the user saved meanwhile. */
export function namedByAgent({ dir }: FoundRun): (path: string) => boolean {
  const uses = (attempt(() => readFileSync(join(dir, EVENTS_FILE), 'utf8')) ?? '').split('\n').flatMap((line) => {
    const event = attempt((): RunEvent => JSON.parse(line));
    return event?.type === 'tool_use'
      ? { kind: kindOfTool(event.tool), text: describeToolUse(event.tool, event.input) }
      : [];
  });
  // A command may have changed its folder first.
  return (path) =>
    uses.some(({ kind, text }) =>
      kind === 'edit' ? text.includes(path) : kind === 'execute' && text.includes(basename(path)),
    );
}
