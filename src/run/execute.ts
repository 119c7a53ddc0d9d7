import { setMaxListeners } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { RunData, RunResult } from '../../generated/types.ts';
import { Keyring } from '../gateway/keyring.ts';
import { RouteHealth } from '../gateway/route-health.ts';
import { newRunId, openRecord } from '../history/store.ts';
import { envelope } from '../result/envelope.ts';
import { cancelled, SwitchError, toResultError, toSwitchError } from '../result/errors.ts';
import type { Redactor } from '../result/redaction.ts';
import { type Run, warn } from '../steps/run.ts';
import type { Shape } from '../validation/conform.ts';
import { emptyOutcome, type Outcome } from '../workflows/job.ts';
import type { Ending } from './delivery.ts';
import { createEventLog, openEventsFile } from './event-log.ts';
import { carriedPatch } from './follow-up.ts';
import { readImages, readInstructions, readMaterial, topicOf } from './inputs.ts';
import { obstaclesOf, type Prepared, sandboxWarnings } from './prepare.ts';
import { plannedData, weakestKeyProtection } from './run-data.ts';
import { openScratch } from './scratch.ts';
import { memoryOf, storeSession } from './stored-session.ts';
import { work } from './work.ts';

/** A signal that aborts, with the reason as a SwitchError, on the caller's word or at the deadline. */
function watchEnding(
  caller: AbortSignal | undefined,
  seconds: number | undefined,
): { signal: AbortSignal; release(): void } {
  const ending = new AbortController();
  const cancel = (): void => ending.abort(caller?.reason instanceof SwitchError ? caller.reason : cancelled());
  const timeOut = (): void =>
    ending.abort(
      new SwitchError('TIMEOUT', `the run passed its deadline of ${seconds} s`, 'raise --timeout, or narrow the task'),
    );
  const timer = seconds === undefined ? undefined : setTimeout(timeOut, seconds * 1000);
  setMaxListeners(0, ending.signal);
  if (caller?.aborted) cancel();
  caller?.addEventListener('abort', cancel);
  return {
    signal: ending.signal,
    release() {
      clearTimeout(timer);
      caller?.removeEventListener('abort', cancel);
    },
  };
}

function observed(
  run: Run,
  { answer, output, tests, review, candidates, nothingToDo }: Outcome,
  { changes, error }: Ending,
): Partial<RunData> {
  const status = error ? 'failed' : nothingToDo || changes?.files.length === 0 ? 'no_changes' : 'succeeded';
  const key = weakestKeyProtection([...run.keyProtections]);
  return {
    status,
    answer,
    output,
    changes,
    tests,
    review,
    candidates,
    steps: run.steps,
    usage: run.meter.usage,
    ...(key ? { protections: { key, sandbox: run.sandbox.kind } } : {}),
  };
}

function validated(result: RunResult, resultShape: Shape<RunResult>): RunResult {
  if (resultShape.validate(result as unknown)) return result;
  const [problem] = resultShape.validate.errors ?? [];
  return {
    ...result,
    ok: false,
    error: toResultError(new Error(`the result does not fit its schema: ${problem?.instancePath} ${problem?.message}`)),
  };
}

async function executeUntil(signal: AbortSignal, prepared: Prepared, redactor: Redactor): Promise<RunResult> {
  const { task, subject, options, host, settings, plan, meter, format, earlier, extraEnv, warnings } = prepared;
  const { config, home, env, project } = settings;
  const started = Date.now();
  const sandbox = await prepared.sandbox;
  const [obstacle, ...others] = obstaclesOf(prepared, sandbox);
  if (obstacle)
    return envelope<RunData>(null, toResultError(obstacle), [
      ...warnings,
      ...others.map(({ code, message, hint }) => ({ code, message: `${message}; ${hint}` })),
    ]);
  const material = await readMaterial(
    options,
    typeof host.material === 'function' ? await host.material(signal) : (host.material ?? []),
  );
  const conversation = earlier?.runs ?? [];
  const memory = memoryOf(conversation, host.turns ?? []);
  const topic = topicOf(prepared.gist, memory.turns, material);
  const instructions = redactor.text(await readInstructions(options, settings, topic, host.attached?.instructions));

  const id = newRunId();
  const scratch = openScratch(id, home, env);
  try {
    const materialDir = join(scratch.dir, 'material');
    mkdirSync(materialDir);
    const images = readImages(options, materialDir, host.attached?.images);
    const file = options.events === undefined ? undefined : openEventsFile(options.events);
    const record = openRecord(home, id, env);
    const events = createEventLog(id, redactor, { record, file, onEvent: host.onEvent, warnings });
    warnings.push(...sandboxWarnings(prepared, sandbox));
    const run: Run = {
      ...{
        id,
        settings,
        plan,
        sandbox,
        signal,
        meter,
        redactor,
        warnings,
        instructions,
        images,
        extraEnv,
        materialDir,
      },
      stepTimeoutSeconds: options.step_timeout ?? config.execution.step_timeout,
      // Only the proxy can renew a key that has grown old.
      keyring: new Keyring(env, redactor, signal, config.gateway.mode === 'direct' ? undefined : host.shared?.keys),
      health: host.shared?.health ?? new RouteHealth(),
      scratchDir: scratch.dir,
      web: options.web ?? false,
      steps: [],
      keyProtections: new Set(),
      emit: events.emit,
    };
    events.emit({ type: 'run_started', route: plan.route });

    // Loaded while the agent works.
    const resultShape = setImmediate().then(() => import('../../generated/shapes/result.ts'));
    const outcome = emptyOutcome();
    const assignment = { task, subject, material, options, format, memory, recordDir: record.dir };
    const ending = await work(run, assignment, outcome, {
      cacheDir: scratch.cacheDir,
      patchFile: record.patchFile,
      carried: carriedPatch(conversation),
    }).catch((thrown): Ending => ({ changes: null, error: toSwitchError(signal.aborted ? signal.reason : thrown) }));

    if (!record.stored)
      warn(run, 'RUN_NOT_STORED', `${home} cannot be written, so this run's files are in ${record.dir}`);
    const identity = {
      run_id: id,
      conversation_id: earlier?.data.conversation_id ?? id,
      duration_ms: Math.max(0, Date.now() - started),
    };
    const data = { ...plannedData(prepared, sandbox), ...observed(run, outcome, ending), ...identity };
    events.emit({ type: 'run_finished', ok: !ending.error, status: data.status });
    events.close();
    const result = validated(
      redactor.value(envelope(data, ending.error && toResultError(ending.error), warnings)),
      (await resultShape).default,
    );
    // A session that missed this turn would resume without it.
    const { session, turns: told = [] } = outcome.thread?.memory ?? {};
    record.save(
      {
        created_at: new Date(started).toISOString(),
        project_root: project.root,
        task: redactor.text(task),
        parent_run_id: earlier?.data.run_id ?? null,
        session: session && told.length > memory.turns.length ? storeSession(session, record.dir, redactor) : null,
        result,
      },
      config.history,
    );
    return result;
  } finally {
    scratch.remove();
  }
}

export function execute(prepared: Prepared, redactor: Redactor): Promise<RunResult> {
  const { signal, release } = watchEnding(
    prepared.host.signal,
    prepared.options.timeout ?? prepared.settings.config.execution.timeout,
  );
  return executeUntil(signal, prepared, redactor).finally(release);
}
