import { createHash } from 'node:crypto';
import type { Severity } from '../../generated/types.ts';
import { logJson } from './log-text.ts';
import type { Problem } from './problems.ts';

const GITLAB_SEVERITIES: Record<Severity, string> = {
  low: 'minor',
  medium: 'major',
  high: 'critical',
  critical: 'blocker',
};

/** GitLab's Code Quality report. Each entry needs a path and a line, so one that has no place points at the root. */
export function codeQualityReport(problems: Problem[]): string {
  const seen = new Map<string, number>();
  const entries = problems.map(({ kind, severity, message, place }) => {
    // Without the line, a finding that moved is not new. GitLab shows equal fingerprints once, hence the count.
    const identity = JSON.stringify([place?.path, message]);
    const count = (seen.get(identity) ?? 0) + 1;
    seen.set(identity, count);
    return {
      description: message,
      check_name: `cli-switch/${kind}`,
      fingerprint: createHash('sha256').update(`${identity}${count}`).digest('hex'),
      severity: GITLAB_SEVERITIES[severity],
      location: { path: place?.path ?? '.', lines: { begin: place?.line ?? 1 } },
    };
  });
  return `${logJson(entries)}\n`;
}
