import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Severity } from '../../generated/types.ts';
import { patchRejection } from '../result/envelope.ts';
import { logJson, logText } from './log-text.ts';
import { markdownReport } from './markdown.ts';
import type { Problem } from './problems.ts';
import { type Published, subjectOf } from './subject.ts';
import { workflowCommand } from './workflow-command.ts';

const LEVELS: Record<Severity, string> = { low: 'notice', medium: 'warning', high: 'error', critical: 'error' };
// In characters of up to three bytes. A summary holds 1 MiB, and a variable that carries an output 128 KiB.
const SUMMARY_ROOM = 300_000;
const ANSWER_ROOM = 40_000;

export function annotations({ error }: Published, problems: Problem[]): string {
  const findings = problems.map(({ severity, message, place }) =>
    place
      ? workflowCommand(LEVELS[severity], message, {
          file: place.path,
          line: place.line,
          title: `cli-switch (${severity})`,
        })
      : '',
  );
  // GitHub shows only a step's first ten errors.
  const failure =
    error && workflowCommand('error', `${error.message}\n${error.hint}`, { title: `cli-switch (${error.code})` });
  return [failure ?? '', ...findings].join('');
}

export function writeSummary(result: Published, { GITHUB_STEP_SUMMARY: file }: NodeJS.ProcessEnv): void {
  if (file) appendFileSync(file, `\n${markdownReport(subjectOf(result), SUMMARY_ROOM)}`);
}

function saveResult(result: Published, env: NodeJS.ProcessEnv): string {
  const file = join(mkdtempSync(join(env.RUNNER_TEMP || tmpdir(), 'cli-switch-')), 'result.json');
  writeFileSync(file, `${logJson(result)}\n`);
  return file;
}

export function writeOutputs(result: Published, env: NodeJS.ProcessEnv): void {
  if (!env.GITHUB_OUTPUT) return;
  const { error, data, tasks } = subjectOf(result);
  const status = data?.status ?? (tasks?.some((task) => task.data?.status === 'planned') ? 'planned' : 'succeeded');
  // A later step is likely to print it.
  const answer = logText(data?.answer ?? '');
  const verdict = data?.review?.verdict;
  // A rejected patch may hold a secret, and a later step would upload it.
  const rejected = patchRejection(result);
  const outputs = {
    status: error ? 'failed' : status,
    answer: answer.length > ANSWER_ROOM ? `${answer.slice(0, ANSWER_ROOM)}… (cut short; see result-file)` : answer,
    output: data && data.output !== null ? logJson(data.output, 0) : '',
    verdict: error && verdict === 'approve' ? '' : verdict,
    'error-code': error?.code,
    'patch-file': rejected ? '' : data?.changes?.patch_file,
    'result-file': status === 'planned' ? '' : saveResult(result, env),
  };
  // Drawn after the text was written, so the text cannot hold it.
  const end = randomUUID();
  const entries = Object.entries(outputs).map(([name, value]) => `${name}<<${end}\n${value ?? ''}\n${end}\n`);
  appendFileSync(env.GITHUB_OUTPUT, entries.join(''));
}
