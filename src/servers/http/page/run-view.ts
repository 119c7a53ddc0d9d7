import type { Candidate, Changes, Review, Route, RunData, Tests } from '../../../../generated/types.ts';
import type { FoundRun } from '../../../history/stored-run.ts';
import { placeOf, worstFirst } from '../../../report/findings.ts';
import { dollars } from '../../../report/table.ts';
import { totalTokens } from '../../../result/usage.ts';
import { load } from './api.ts';
import { diff } from './diff.ts';
import { badge, type Child, card, el, inPortions, link, problem, stat } from './dom.ts';
import { compact, duration, moment } from './format.ts';
import { timeline } from './timeline.ts';

const TITLE_LENGTH = 160;
const DELIVERIES = { applied: 'applied', branch: 'on a branch', patch: 'as a patch', rolled_back: 'rolled back' };

const CODE = /(^```.*\n[\s\S]*?^```$\n?|`[^`\n]+`)/m;

/** Code gets its own typeface; all of it stays text. */
const withCode = (text: string): HTMLElement =>
  el(
    'span',
    '',
    ...text.split(CODE).map((piece, at) => {
      if (at % 2 === 0) return piece;
      return piece.startsWith('```')
        ? el('div', 'output', piece.replace(/^.*\n|\n?```\n?$/g, ''))
        : el('code', '', piece.slice(1, -1));
    }),
  );

const prose = (text: string, className = ''): HTMLElement =>
  el(
    'div',
    `prose ${className}`,
    inPortions(text.match(/[\s\S]{1,20000}/gu) ?? [], 1, 'parts', (part) => (className ? part : withCode(part))),
  );

function routeCard(route: Route): HTMLElement {
  const facts = {
    Capability: `${route.capability} (${route.access}, ${route.difficulty})`,
    Agent: route.agent + (route.fallbacks.length > 0 ? ` (fallback: ${route.fallbacks.join(', ')})` : ''),
    Model: `${route.model} (${route.tier})`,
    Execution: `${route.workflow.join(' + ')}, ${route.workspace}`,
  };
  return card(
    'Route',
    el(
      'dl',
      '',
      ...Object.entries(facts).map(([name, value]) => el('div', '', el('dt', 'muted', name), el('dd', '', value))),
    ),
    route.reasons.length > 0 &&
      el(
        'details',
        '',
        el('summary', 'muted', 'Why'),
        el('ul', '', ...route.reasons.map((reason) => el('li', '', reason))),
      ),
  );
}

const reviewCard = ({ verdict, summary, findings, reviewers }: Review): HTMLElement =>
  card(
    'Review',
    el('p', '', badge(verdict), ' ', summary),
    inPortions(worstFirst(findings), 100, 'findings', (finding) =>
      el(
        'div',
        'finding',
        badge(finding.severity),
        el(
          'div',
          'what',
          el('code', 'muted', placeOf(finding)),
          prose(finding.message),
          reviewers > 1 && el('small', 'muted', `${finding.agreed} of ${reviewers} reviewers`),
        ),
      ),
    ),
  );

const testsCard = ({ command, passed, output_tail: output }: Tests): HTMLElement =>
  card(
    'Tests',
    el('p', '', badge(passed ? 'passed' : 'failed'), ' ', el('code', '', command)),
    output && prose(output, 'output'),
  );

const candidatesCard = (candidates: Candidate[]): HTMLElement =>
  card(
    'Candidates',
    ...candidates.map(({ agent, model, chosen, error }) =>
      el(
        'p',
        '',
        error ? badge(error.code, 'failed') : badge(chosen ? 'chosen' : 'not_chosen'),
        ` ${agent} · ${model}`,
      ),
    ),
  );

function changesCard(id: string, { files, delivery, branch }: Changes): HTMLElement {
  const place = el('div', '', el('p', 'muted', 'Loading…'));
  load<string>(`runs/${id}/patch`).then(
    (patch) => place.replaceChildren(diff(files, patch)),
    (thrown) => place.replaceChildren(problem(thrown), diff(files, null)),
  );
  return card(`Changes, ${DELIVERIES[delivery]}`, branch && el('p', '', el('code', '', branch)), place);
}

function details(id: string, createdAt: string, data: RunData): Child[] {
  const { route, steps, usage, review, tests, changes, candidates, output, protections } = data;
  const answer =
    output === null ? !(review && route.access === 'read_only') && data.answer : JSON.stringify(output, null, 2);
  return [
    el(
      'div',
      'stats',
      stat('Time', duration(data.duration_ms)),
      stat('Cost', dollars(usage.cost_usd)),
      stat('Tokens', compact(totalTokens(usage)), `${compact(usage.output_tokens)} out`),
      stat('Sandbox', protections.sandbox, `key ${protections.key ?? 'unused'}`),
    ),
    routeCard(route),
    steps.length > 0 && card('Steps', timeline(steps, createdAt, data.duration_ms)),
    answer && card('Answer', prose(answer, output === null ? '' : 'output')),
    candidates && candidatesCard(candidates),
    tests && testsCard(tests),
    review && reviewCard(review),
    changes && changes.files.length > 0 && changesCard(id, changes),
  ];
}

function draw(id: string, { task, created_at, project_root, parent_run_id: parent, result }: FoundRun): HTMLElement {
  const { data, error, warnings } = result;
  const title = task.length > TITLE_LENGTH ? `${task.slice(0, TITLE_LENGTH)}…` : task;
  return el(
    'article',
    'stack',
    el('h1', '', title),
    el(
      'p',
      'facts muted',
      badge(data?.status ?? 'failed'),
      ...[moment(created_at), project_root, id].map((fact) => el('span', '', fact)),
      parent && link(`#${parent}`, '', 'Previous turn'),
    ),
    error && el('p', 'notice', el('strong', '', error.code), ` ${error.message}`, el('small', '', error.hint)),
    ...warnings.map(({ message }) => el('p', 'notice warning', message)),
    (title !== task || task.includes('\n')) && card('Task', prose(task)),
    ...(data ? details(id, created_at, data) : []),
  );
}

export function runView(id: string): HTMLElement {
  const view = el('div', 'stack', link('#', 'back', '← All runs'));
  load<FoundRun>(`runs/${encodeURIComponent(id)}`)
    .then((run) => draw(id, run))
    .catch(problem)
    .then((content) => view.append(content));
  return view;
}
