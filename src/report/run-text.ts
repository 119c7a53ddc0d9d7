import type { Review, RunData, RunResult } from '../../generated/types.ts';
import { findingLine } from './findings.ts';
import { logJson } from './log-text.ts';
import { dollars, seconds, table } from './table.ts';

const TEST_TAIL_LINES = 20;

export function previewText({ route, preview, protections, missing }: RunData): string {
  const { price, credential, typical_cost_usd: typicalCost = null, steps = [], agents = [] } = preview ?? {};
  const facts = table([
    [
      'capability',
      `${route.capability} (${route.access}, ${route.difficulty}, confidence ${route.confidence.toFixed(2)})`,
    ],
    ['agent', `${route.agent}${route.fallbacks.length > 0 ? `, then ${route.fallbacks.join(', ')}` : ''}`],
    ['model', `${route.model} (${route.tier}${route.effort ? `, effort ${route.effort}` : ''})`],
    ['price', price ? `$${price.input} in, $${price.output} out per million tokens` : 'unknown'],
    ...(typicalCost === null ? [] : [['typical cost', dollars(typicalCost)]]),
    ['execution', `${route.workflow.join(' + ')}, ${route.workspace}, ${route.strategy}`],
    [
      'credential',
      credential
        ? `${credential.profile} from ${credential.source}${credential.host ? `, for ${credential.host}` : ''}`
        : 'none',
    ],
    ['protections', `key ${protections.key ?? 'none'}, sandbox ${protections.sandbox}`],
  ]);
  const absent = agents
    .filter(({ agent, reason }) => agent !== route.agent && reason.includes('is not installed'))
    .map(({ agent }) => agent);
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${title}\n${lines.map((line) => `  ${line}`).join('\n')}`] : [];
  return [
    facts,
    ...section(
      'Steps',
      steps.map((step, at) => `${at + 1}. ${step}`),
    ),
    ...section('Why', [...route.reasons, ...(absent.length > 0 ? [`not installed: ${absent.join(', ')}`] : [])]),
    ...section(
      'Not ready',
      (missing ?? []).map(({ message, hint }) => `${message}: ${hint}`),
    ),
  ].join('\n\n');
}

const reviewText = ({ verdict, summary, findings }: Review): string =>
  [`${verdict}: ${summary}`, ...findings.map((finding) => `- ${findingLine(finding)}`)].join('\n');

/** What belongs on stdout. */
export function answerText({ route, review, output, answer }: RunData): string {
  if (output !== null) return logJson(output);
  return review && route.access === 'read_only' ? reviewText(review) : (answer ?? '');
}

/** What cli-switch observed, for stderr. */
export function summaryText({
  run_id: id,
  status,
  duration_ms: duration,
  changes,
  tests,
  review,
  route,
  usage,
  candidates,
}: RunData): string {
  const counts = ({ additions, deletions }: { additions: number | null; deletions: number | null }): string =>
    additions === null ? 'binary' : `+${additions} -${deletions}`;
  const input = usage.input_tokens + usage.cached_input_tokens + usage.cache_write_tokens;
  const delivery =
    changes?.patch_file &&
    {
      applied: 'applied',
      rolled_back: 'rolled back',
      branch: `on branch ${changes.branch}`,
      patch: `not applied; to apply: cli-switch apply ${id}`,
    }[changes.delivery];
  const rows = [
    ...(candidates ?? []).map((each) => [
      'candidate',
      `${each.id}: ${each.error?.code ?? (each.chosen ? 'chosen' : 'not chosen')}`,
    ]),
    ...(changes?.files ?? []).map((file) => [file.status, `${file.path} (${counts(file)})`]),
    ...(delivery ? [['patch', `${changes.patch_file} (${delivery})`]] : []),
    ...(changes?.workspace_dir ? [['workspace', changes.workspace_dir]] : []),
    ...(tests ? [['tests', `${tests.passed ? 'passed' : 'failed'} (${tests.command})`]] : []),
    ...(review && route.access === 'edit' ? [['review', reviewText(review)]] : []),
    [
      status,
      `${seconds(duration)}, ${input} tokens in, ${usage.output_tokens} out, cost ${dollars(usage.cost_usd)}, run ${id}`,
    ],
  ];
  const failedOutput =
    tests && !tests.passed ? `${tests.output_tail.split('\n').slice(-TEST_TAIL_LINES).join('\n')}\n` : '';
  return failedOutput + table(rows);
}

export const runText = ({ data }: RunResult): string =>
  data ? [answerText(data), summaryText(data)].filter(Boolean).join('\n\n') : '';
