import { readFileSync, realpathSync, statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Finding, RunData, RunResult, Severity } from '../../generated/types.ts';
import { isInside } from '../process/executables.ts';
import { LIMITS } from '../result/limits.ts';
import type { Project } from '../workspace/project.ts';
import { placeOf, worstFirst } from './findings.ts';
import { printable } from './printable.ts';
import type { Subject } from './subject.ts';

/** A line of a report: a finding, or the reason why a run must not pass for a clean one. */
export interface Problem {
  kind: 'finding' | 'changes-requested' | 'run-failed';
  severity: Severity;
  message: string;
  /** Only a place that the checkout has. The path starts at the repository's root. */
  place: { path: string; line: number | null } | null;
}

interface SourceFile {
  path: string;
  lines: number;
}

function countLines(bytes: Buffer): number {
  let lines = 0;
  for (let start = 0; start < bytes.length; lines++) start = bytes.indexOf('\n', start) + 1 || bytes.length;
  return lines;
}

function sourceFile(root: string, named: string): SourceFile | null {
  try {
    const real = realpathSync(named);
    const stats = statSync(real);
    if (!isInside(real, root) || !stats.isFile() || stats.size > LIMITS.context) return null;
    return { path: relative(root, real), lines: countLines(readFileSync(real)) };
  } catch {
    // A model may name anything, also what no path can be.
    return null;
  }
}

function findingProblems({ review, changes }: RunData, project: Project | null): Problem[] {
  const findings = worstFirst(review?.findings ?? []);
  // The reviewer saw these files with a patch that the checkout does not have.
  const differing = new Set(changes?.delivery === 'applied' ? [] : changes?.files.map(({ path }) => path));
  const find = (name: string | null): SourceFile | null =>
    name && project
      ? (sourceFile(project.root, resolve(project.root, name)) ?? sourceFile(project.root, resolve(project.cwd, name)))
      : null;
  const files = new Map([...new Set(findings.map(({ file }) => file))].map((name) => [name, find(name)]));
  return findings.map((finding: Finding) => {
    const { severity, message, line } = finding;
    const file = files.get(finding.file);
    const place = file && !differing.has(file.path) && (line ?? 0) <= file.lines ? { path: file.path, line } : null;
    const text = place || !finding.file ? message : `${placeOf(finding)}: ${message}`;
    return { kind: 'finding', severity, message: printable(text), place };
  });
}

/** A rejection is a review that worked, and its findings speak for it. */
const brokeDown = ({ error, data }: RunResult): boolean =>
  error !== null && !(error.code === 'REVIEW_REJECTED' && data?.review?.findings.length);

export function problemsOf(result: Subject, project: Project | null): Problem[] {
  const { error, data, tasks } = result;
  if (tasks)
    return tasks.flatMap((task) =>
      problemsOf(task, project).map((problem) => ({ ...problem, message: `${task.id}: ${problem.message}` })),
    );
  const findings = data ? findingProblems(data, project) : [];
  if (error && brokeDown(result)) {
    const message = printable(`cli-switch failed with ${error.code}: ${error.message}; ${error.hint}`);
    return [{ kind: 'run-failed', severity: 'critical', message, place: null }, ...findings];
  }
  if (findings.length > 0 || data?.review?.verdict !== 'request_changes') return findings;
  const message = printable(`The review requests changes: ${data.review.summary}`);
  return [{ kind: 'changes-requested', severity: 'high', message, place: null }];
}
