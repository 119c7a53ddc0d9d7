import type { Activity, AgentEvent, Final, OutputReader } from '../agents/adapter.ts';
import type { KeyProxy } from '../gateway/proxy.ts';
import { createLineSplitter } from '../process/lines.ts';
import { OutputTail } from '../process/output-tail.ts';
import { type Program, supervise } from '../process/supervise.ts';
import { SwitchError, toSwitchError } from '../result/errors.ts';
import type { ActiveStep, Run } from './run.ts';

// After its final event an agent gets this long to exit by itself.
const EXIT_GRACE_MS = 2000;
const STDERR_TAIL_LENGTH = 1500;

/** What was seen of an agent's process. */
export interface Observation {
  final: Final | null;
  sessionId: string | null;
  exitCode: number | null;
  stderr: string;
}

interface Watch {
  stdin: string;
  reader: OutputReader;
  proxy: KeyProxy | null;
  onActivity(activity: Activity): void;
}

/** Runs an agent to its end, turning its output into events, and fails the step when it falls silent. */
export async function watchAgent(
  run: Run,
  step: ActiveStep,
  program: Program,
  { stdin, reader, proxy, onActivity }: Watch,
): Promise<Observation> {
  const seen: Pick<Observation, 'final' | 'sessionId'> = { final: null, sessionId: null };
  const runningTools = new Set<string>();
  const stderr = new OutputTail(STDERR_TAIL_LENGTH);
  const lingering = new AbortController();
  let graceTimer: NodeJS.Timeout | undefined;

  function take(event: AgentEvent): void {
    if (event.type === 'session') seen.sessionId = event.id;
    else if (event.type === 'final') {
      seen.final = event;
      graceTimer ??= setTimeout(() => lingering.abort(), EXIT_GRACE_MS);
    } else if (!step.signal.aborted) {
      if (event.type === 'tool_use') runningTools.add(event.id);
      if (event.type === 'tool_result') runningTools.delete(event.id);
      onActivity(event);
    }
  }

  const silenceSeconds = run.settings.config.execution.silence_timeout;
  let lastSign = performance.now();
  const silenceTimer = setInterval(
    () => {
      if (seen.final || runningTools.size > 0 || proxy?.openRequests || reader.mayBeWorking?.())
        lastSign = performance.now();
      if (performance.now() - Math.max(lastSign, proxy?.lastActive ?? 0) < silenceSeconds * 1000) return;
      step.fail(
        new SwitchError(
          'TIMEOUT',
          `the agent went silent for ${silenceSeconds} s, with no request open and no tool running`,
          'run it again; if it only needs longer, raise execution.silence_timeout',
        ),
      );
    },
    Math.min(1000, silenceSeconds * 250),
  );

  const lines = createLineSplitter((line) => reader.line(line).forEach(take));
  try {
    const exitCode = await supervise(program, {
      stdin,
      signal: AbortSignal.any([step.signal, lingering.signal]),
      onStdout(text) {
        lastSign = performance.now();
        try {
          lines.feed(text);
        } catch (thrown) {
          step.fail(toSwitchError(thrown));
        }
      },
      onStderr(text) {
        lastSign = performance.now();
        stderr.add(text);
      },
    });
    lines.end();
    reader.end?.(exitCode).forEach(take);
    return { ...seen, exitCode, stderr: stderr.read(run.redactor) };
  } finally {
    clearInterval(silenceTimer);
    clearTimeout(graceTimer);
  }
}
