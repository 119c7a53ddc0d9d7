import type { RunData, RunResult } from '../../generated/types.ts';
import { envelope } from '../result/envelope.ts';
import { toResultError } from '../result/errors.ts';
import { Redactor, secretsInEnvironment } from '../result/redaction.ts';
import { type Prepared, prepare } from './prepare.ts';
import type { RunRequest } from './request.ts';

async function resultOf(
  request: RunRequest,
  proceed: (prepared: Prepared, redactor: Redactor) => Promise<RunResult>,
): Promise<RunResult> {
  const redactor = new Redactor(secretsInEnvironment(request?.env ?? process.env));
  try {
    return redactor.value(await proceed(await prepare(request, redactor), redactor));
  } catch (thrown) {
    return redactor.value(envelope<RunData>(null, toResultError(thrown)));
  }
}

/** The route that `run` would take. Uses no network, starts no agent and writes nothing. Never rejects. */
export const plan = (request: RunRequest): Promise<RunResult> =>
  resultOf(request, async (prepared) => (await import('./preview.ts')).preview(prepared));

/** Runs a task. Never rejects: a failure is a result with `ok: false`. */
export const run = (request: RunRequest): Promise<RunResult> =>
  resultOf(request, async (prepared, redactor) => (await import('./execute.ts')).execute(prepared, redactor));
