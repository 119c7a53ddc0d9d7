import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRunId } from './run-id.ts';
import { type FoundRun, openRun } from './stored-run.ts';

const ASIDE_FILE = 'set-aside';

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

/** The run stays stored, with its patch, but is not where a conversation stands: it was undone, or was never a turn. */
export const setAside = ({ dir }: FoundRun): void => writeFileSync(join(dir, ASIDE_FILE), '', { mode: 0o600 });

export const isSetAside = ({ dir }: FoundRun): boolean => existsSync(join(dir, ASIDE_FILE));
