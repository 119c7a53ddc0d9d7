import type { Severity } from '../../generated/types.ts';
import { version } from '../../package.json';
import { logJson } from './log-text.ts';
import type { Problem } from './problems.ts';

const LEVELS: Record<Severity, string> = { low: 'note', medium: 'warning', high: 'error', critical: 'error' };
const RULES: Record<Problem['kind'], string> = {
  finding: 'Review finding',
  'changes-requested': 'The review requests changes',
  'run-failed': 'The run failed, so the findings may be incomplete',
};

/** In a SARIF message, brackets make a link and braces a placeholder. */
const plainMessage = (text: string): { text: string } => ({
  text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&'),
});

/** Code scanning refuses a result without a location, so one that has no place points at the root. */
const locationOf = ({ place }: Problem): object => ({
  physicalLocation: {
    artifactLocation: { uri: place?.path.split('/').map(encodeURIComponent).join('/') ?? '.', uriBaseId: '%SRCROOT%' },
    ...(place?.line && { region: { startLine: place.line } }),
  },
});

export function sarifReport(problems: Problem[]): string {
  const rules = Object.entries(RULES).map(([id, text]) => ({ id, shortDescription: { text } }));
  const toolExecutionNotifications = problems
    .filter(({ kind }) => kind === 'run-failed')
    .map(({ message }) => ({ level: 'error', message: plainMessage(message) }));
  const results = problems.map((problem) => ({
    ruleId: problem.kind,
    level: LEVELS[problem.severity],
    message: plainMessage(problem.message),
    locations: [locationOf(problem)],
    properties: { severity: problem.severity },
  }));
  const run = {
    tool: { driver: { name: 'cli-switch', version, rules } },
    invocations: [{ executionSuccessful: toolExecutionNotifications.length === 0, toolExecutionNotifications }],
    results,
  };
  return `${logJson({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] })}\n`;
}
