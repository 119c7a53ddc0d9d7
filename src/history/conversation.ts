import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRunId } from './run-id.ts';
import { type FoundRun, openRun } from './stored-run.ts';

const UNDONE_FILE = 'undone';

/** A conversation's runs up to this one, the oldest first. Retention may have taken its start. */
export function conversationOf(home: string, last: FoundRun): FoundRun[] {
  const runs = [last];
  const seen = new Set<string>();
  for (let id = last.parent_run_id; id && isRunId(id) && !seen.has(id); ) {
    seen.add(id);
    const parent = openRun(home, id);
    if (typeof parent === 'string') break;
    runs.push(parent);
    id = parent.parent_run_id;
  }
  return runs.reverse();
}

/** An undone run stays stored, with its patch, but is no longer where a conversation stands. */
export const markUndone = ({ dir }: FoundRun): void => writeFileSync(join(dir, UNDONE_FILE), '', { mode: 0o600 });

export const isUndone = ({ dir }: FoundRun): boolean => existsSync(join(dir, UNDONE_FILE));
