import { resolve } from 'node:path';
import parse from 'yargs-parser';
import { annotations, writeOutputs, writeSummary } from '../src/report/github.ts';
import { problemsOf } from '../src/report/problems.ts';
import { type ReportFile, readReportFile, reserveReportFile, writeReportFile } from '../src/report/report-files.ts';
import { type Published, subjectOf } from '../src/report/subject.ts';
import { onGitHubActions } from '../src/report/workflow-command.ts';
import { envelope } from '../src/result/envelope.ts';
import { messageOf, toResultError } from '../src/result/errors.ts';
import { findProject } from '../src/workspace/project.ts';
import type { Invocation, Printout } from './command.ts';

const FILE_FLAGS = ['task-file', 'output-schema', 'patch-file', 'config', 'events', 'context', 'instructions', 'image'];

/** What `action` threw, if it did. */
function failureOf(action: () => void): unknown[] {
  try {
    action();
    return [];
  } catch (thrown) {
    return [thrown];
  }
}

/** Runs a command that prints the result of a run or a batch, and hands the result to the --report files and to GitHub Actions. */
export async function publishing(
  words: string[],
  { cwd, env, redactor }: Invocation,
  execute: () => Promise<Printout | null>,
): Promise<Printout | null> {
  // Read leniently, so that a mistake in another flag is reported too.
  const flags = parse(words, { string: ['report', 'cwd', ...FILE_FLAGS], boolean: ['dry-run'] });
  const valuesOf = (name: string): string[] => [flags[name] ?? []].flat().map(String);
  const dryRun = flags['dry-run'] === true;
  // Any word may be a path, such as a batch file's.
  const taken = [...words, ...FILE_FLAGS.flatMap(valuesOf)].map((path) => resolve(cwd, path));
  const files: ReportFile[] = [];
  const requested = valuesOf('report').flatMap((typed) => typed.split(/,(?=[\w-]+=)/));
  const [refusal] = requested.flatMap((typed) =>
    failureOf(() => {
      const file = readReportFile(typed, cwd, taken);
      taken.push(file.path);
      if (!dryRun) files.push(reserveReportFile(file));
    }),
  );

  const printout = await (refusal ? Promise.reject(refusal) : execute()).catch(
    (thrown): Printout => ({ data: null, text: '', error: toResultError(thrown) }),
  );
  if (!printout) return null;
  const warnings = [...(printout.warnings ?? [])];
  let { error = null } = printout;
  const data = redactor.value(printout.data) as Published['data'];
  const result = (): Published => envelope(data, redactor.value(error), redactor.value(warnings));

  const observed = subjectOf(result());
  const reviewed = (observed.tasks ?? [observed]).some((each) => each.data?.review);
  const project = reviewed ? findProject(resolve(cwd, valuesOf('cwd').at(-1) ?? '.')) : null;
  const problems = problemsOf(observed, project);
  for (const thrown of files.flatMap((file) => failureOf(() => writeReportFile(file, observed, problems)))) {
    if (error) warnings.push({ code: 'REPORT_NOT_WRITTEN', message: messageOf(thrown) });
    error ??= toResultError(thrown);
  }
  if (dryRun && flags.report) warnings.push({ code: 'REPORT_NOT_WRITTEN', message: 'a dry run writes no report' });

  if (onGitHubActions(env)) {
    const final = result();
    process.stderr.on('error', () => {}).write(annotations(final, problems));
    const writers = dryRun ? [writeOutputs] : [writeOutputs, writeSummary];
    for (const thrown of writers.flatMap((write) => failureOf(() => write(final, env))))
      warnings.push({ code: 'REPORT_NOT_WRITTEN', message: `GitHub did not get the result: ${messageOf(thrown)}` });
  }
  return { ...printout, error, warnings };
}
