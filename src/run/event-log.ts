import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { RunEvent, Warning } from '../../generated/types.ts';
import type { RunRecord } from '../history/store.ts';
import { logJson } from '../report/log-text.ts';
import { messageOf, SwitchError } from '../result/errors.ts';
import type { Redactor } from '../result/redaction.ts';
import { type Run, warn } from '../steps/run.ts';

export interface EventLog {
  emit: Run['emit'];
  close(): void;
}

interface Sinks {
  record: RunRecord;
  file: number | undefined;
  onEvent: ((event: RunEvent) => void) | undefined;
  warnings: Warning[];
}

export function openEventsFile(path: string): number {
  try {
    mkdirSync(dirname(path), { recursive: true });
    return openSync(path, 'w', 0o600);
  } catch (thrown) {
    throw new SwitchError(
      'USAGE',
      `cannot write events to ${path} (${messageOf(thrown)})`,
      'give --events a path that can be written',
    );
  }
}

/** Stamps and redacts each event, then hands it to the history, the --events file and the caller. None of them can fail the run. */
export function createEventLog(
  runId: string,
  redactor: Redactor,
  { record, file, onEvent, warnings }: Sinks,
): EventLog {
  const deliver = (where: string, send: () => void): void => {
    try {
      send();
    } catch (thrown) {
      warn({ warnings }, 'EVENTS_LOST', `events did not reach ${where}: ${messageOf(thrown)}`);
    }
  };
  return {
    emit(body, stepId) {
      const event: RunEvent = redactor.value({
        ...body,
        run_id: runId,
        step_id: stepId ?? null,
        time: new Date().toISOString(),
      });
      record.appendEvent(`${JSON.stringify(event)}\n`);
      // The file may be /dev/stderr, and so a CI log.
      if (file !== undefined) deliver('the --events file', () => writeFileSync(file, `${logJson(event, 0)}\n`));
      deliver('onEvent', () => onEvent?.(event));
    },
    close() {
      if (file !== undefined) deliver('the --events file', () => closeSync(file));
    },
  };
}
