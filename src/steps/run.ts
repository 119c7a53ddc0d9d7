import type { Protections, Role, RunEvent, Step, Warning } from '../../generated/types.ts';
import type { Image } from '../agents/adapter.ts';
import type { Settings } from '../config/settings.ts';
import type { Keyring } from '../gateway/keyring.ts';
import { Meter } from '../gateway/meter.ts';
import type { RouteHealth } from '../gateway/route-health.ts';
import { SwitchError, toResultError, toSwitchError } from '../result/errors.ts';
import type { Redactor } from '../result/redaction.ts';
import type { Plan } from '../routing/route.ts';
import { idOf, type Target } from '../routing/target.ts';
import type { Sandbox } from '../sandbox/detect.ts';

type WithoutStamp<Event> = Event extends unknown ? Omit<Event, 'run_id' | 'step_id' | 'time'> : never;
export type EventBody = WithoutStamp<RunEvent>;

/** What all the steps of one run share. */
export interface Run {
  id: string;
  settings: Settings;
  plan: Plan;
  sandbox: Sandbox;
  /** Aborted with the SwitchError that ends the run: a cancellation or the deadline. */
  signal: AbortSignal;
  stepTimeoutSeconds: number;
  meter: Meter;
  keyring: Keyring;
  health: RouteHealth;
  redactor: Redactor;
  scratchDir: string;
  /** Readable by every agent. */
  materialDir: string;
  /** The repository's and the user's standing instructions. */
  instructions: string;
  images: Image[];
  web: boolean;
  /** A skill's variables, for agents and commands. */
  extraEnv: Record<string, string>;
  steps: Step[];
  /** The key protection of each agent step so far. */
  keyProtections: Set<Protections['key']>;
  warnings: Warning[];
  emit(event: EventBody, stepId?: number): void;
}

export function warn({ warnings }: Pick<Run, 'warnings'>, code: string, message: string): void {
  if (!warnings.some((warning) => warning.message === message)) warnings.push({ code, message });
}

export interface StepLabel {
  role: Role;
  round: number;
  candidate: string | null;
}

export interface ActiveStep {
  record: Step;
  /** Aborted with the error that ends the step. */
  signal: AbortSignal;
  fail(error: SwitchError): void;
  meter: Meter;
  emit(event: EventBody): void;
}

/** Gives `body` a deadline and a meter, and logs it however it ends. */
export async function runStep<Value>(
  run: Run,
  label: StepLabel,
  subject: { target?: Target; command?: string },
  body: (step: ActiveStep) => Promise<Value>,
): Promise<Value> {
  run.signal.throwIfAborted();
  const { target, command = null } = subject;
  const started = Date.now();
  const who = { agent: target ? idOf(target) : null, tier: target?.tier ?? null, model: target?.model ?? null };
  const record: Step = {
    id: run.steps.length + 1,
    ...label,
    ...who,
    status: 'failed',
    error: null,
    started_at: new Date(started).toISOString(),
    duration_ms: 0,
    usage: null,
  };
  run.steps.push(record);
  const ending = new AbortController();
  const signal = AbortSignal.any([run.signal, ending.signal]);
  const meter = new Meter({}, run.meter);
  const emit = (event: EventBody): void => run.emit(event, record.id);
  const seconds = run.stepTimeoutSeconds;
  const deadline = setTimeout(
    () =>
      ending.abort(
        new SwitchError(
          'TIMEOUT',
          `the ${label.role} step passed its limit of ${seconds} s`,
          'raise --step-timeout, or narrow the task',
        ),
      ),
    seconds * 1000,
  );
  emit({ type: 'step_started', role: label.role, agent: who.agent, model: who.model, command });
  try {
    const value = await body({ record, signal, fail: (error) => ending.abort(error), meter, emit });
    record.status = 'succeeded';
    return value;
  } catch (thrown) {
    const error = toSwitchError(signal.aborted ? signal.reason : thrown);
    record.error = toResultError(error);
    emit({ type: 'error', message: error.message });
    throw error;
  } finally {
    clearTimeout(deadline);
    record.duration_ms = Math.max(0, Date.now() - started);
    record.usage = target ? meter.usage : null;
    emit({ type: 'done', step: record });
  }
}
