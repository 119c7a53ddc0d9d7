import type { Changes, Finding, Review, RunData, RunResult, Tests } from '../../generated/types.ts';
import { addUsage, NO_USAGE } from '../result/usage.ts';
import { placeOf, worstFirst } from './findings.ts';
import { markdownBlock, markdownCode, markdownProse, markdownText } from './markdown-text.ts';
import type { Subject } from './subject.ts';
import { dollars, seconds } from './table.ts';

export interface MarkdownOptions {
  /** The heading's text, before the outcome. */
  title?: string;
  /** In characters. What does not fit is left out, and the report says so. */
  room?: number;
}

type Clip = (text: string) => string;

const CUT_NOTE = '\n\n*The rest does not fit here; it is in the JSON result.*';
const LEAST_TASK_ROOM = 2000;
const DELIVERIES = { applied: 'applied', branch: 'on a branch', patch: 'as a patch', rolled_back: 'rolled back' };

const section = (heading: string, ...items: string[]): string[] => [`\n\n### ${heading}\n`, ...items];
const item = (text: string): string => `\n- ${text}`;

function outcomeOf({ error, data }: RunResult): string {
  if (error) return `failed (${error.code})`;
  if (data?.review?.verdict === 'request_changes') return 'changes requested';
  return data?.status.replace('_', ' ') ?? 'no result';
}

function reviewSection({ verdict, summary, findings, reviewers }: Review, clip: Clip): string[] {
  const findingItem = (finding: Finding): string => {
    const lead = [`**${finding.severity}**`, markdownCode(clip(placeOf(finding)))].join(' ').trim();
    const agreement = reviewers > 1 ? ` (${finding.agreed} of ${reviewers} reviewers)` : '';
    return item(`${lead}: ${markdownText(clip(finding.message))}${agreement}`);
  };
  const heading = `Review: ${verdict === 'approve' ? 'approved' : 'changes requested'}`;
  return section(heading, `\n${markdownProse(clip(summary))}\n`, ...worstFirst(findings).map(findingItem));
}

const testsSection = ({ command, passed, output_tail: output }: Tests, clip: Clip): string[] =>
  section(
    `Tests ${passed ? 'passed' : 'failed'}`,
    `\n${markdownCode(clip(command))}`,
    passed ? '' : `\n\n${markdownBlock(clip(output))}`,
  );

const changesSection = ({ files, delivery, branch }: Changes): string[] =>
  section(
    `Changes (${DELIVERIES[delivery]}${branch ? `: ${markdownCode(branch)}` : ''})`,
    ...files.map(({ path, status, additions, deletions }) =>
      item(`${status} ${markdownCode(path)} (${additions === null ? 'binary' : `+${additions} −${deletions}`})`),
    ),
  );

function answerSection({ route, review, output, answer }: RunData, clip: Clip): string[] {
  if (output !== null) return section('Output', `\n${markdownBlock(clip(JSON.stringify(output, null, 2)))}`);
  if (!answer || (review && route.access === 'read_only')) return [];
  return section('Answer', `\n${markdownProse(clip(answer))}`);
}

/** Names the agents that ran, which after a failover are not the route's. */
function factsOf({ steps, duration_ms: duration, usage, run_id: id }: RunData): string {
  const agents = new Set(steps.filter(({ agent }) => agent).map(({ agent, model }) => `${agent} ${model}`));
  const run = id ? [`run ${markdownCode(id)}`] : [];
  return [...[...agents].map(markdownCode), seconds(duration), `cost ${dollars(usage.cost_usd)}`, ...run].join(' · ');
}

function fitted(parts: string[], room: number): string {
  let report = '';
  for (const part of parts) {
    if (report.length + part.length + CUT_NOTE.length >= room) return `${report}${CUT_NOTE}\n`;
    report += part;
  }
  return `${report}\n`;
}

/** One run, for a pull request comment or a job summary. The result must be redacted already. */
export function runMarkdown(
  result: RunResult,
  { title = 'cli-switch', room = Infinity }: MarkdownOptions = {},
): string {
  const { error, warnings, data } = result;
  // Escaping may triple a text, and one long text must leave room for the others.
  const clip: Clip = (text) => (text.length > room / 4 ? `${text.slice(0, room / 4)}… (cut short)` : text);
  const parts = [
    `## ${markdownText(title)}: ${outcomeOf(result)}`,
    data ? `\n\n${factsOf(data)}` : '',
    error ? `\n\n**Error:** ${markdownText(clip(error.message))}  \n**Next:** ${markdownText(clip(error.hint))}` : '',
    ...(warnings.length > 0 ? section('Warnings', ...warnings.map(({ message }) => item(markdownText(message)))) : []),
    ...(data?.tests ? testsSection(data.tests, clip) : []),
    ...(data?.review ? reviewSection(data.review, clip) : []),
    ...(data ? answerSection(data, clip) : []),
    ...(data?.changes?.files.length ? changesSection(data.changes) : []),
  ];
  return fitted(parts, room);
}

/** A batch gets a tally, then each task's own report, failures first. */
export function markdownReport(result: Subject, room: number): string {
  const { tasks } = result;
  if (!tasks) return runMarkdown(result, { room });
  const [failed, succeeded] = [tasks.filter(({ ok }) => !ok), tasks.filter(({ ok }) => ok)];
  const { cost_usd: cost } = tasks.reduce((sum, { data }) => addUsage(sum, data?.usage ?? NO_USAGE), NO_USAGE);
  const share = Math.max(LEAST_TASK_ROOM, Math.floor(room / (tasks.length + 1)));
  const parts = [
    `## Batch: ${succeeded.length} of ${tasks.length} tasks succeeded\n\ncost ${dollars(cost)}`,
    ...[...failed, ...succeeded].map((task) => `\n\n${runMarkdown(task, { title: task.id, room: share }).trimEnd()}`),
  ];
  return fitted(parts, room);
}
