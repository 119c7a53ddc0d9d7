import { dollars } from '../../../report/table.ts';
import type { RunListing } from '../run-index.ts';
import { load } from './api.ts';
import { costChart } from './cost-chart.ts';
import { badge, card, el, link, problem, stat } from './dom.ts';
import { compact, duration, moment } from './format.ts';

const STATUSES = ['succeeded', 'no_changes', 'failed', 'running', 'interrupted'];

const row = (run: RunListing['runs'][number]): HTMLElement =>
  link(
    `#${run.run_id}`,
    'run',
    el('span', 'state', badge(run.status)),
    el(
      'span',
      'what',
      el('span', 'task', run.task ?? run.run_id),
      el(
        'small',
        'muted',
        [run.error, run.project_root?.split('/').at(-1), run.capability, run.agent, run.model]
          .filter(Boolean)
          .join(' · '),
      ),
    ),
    el('span', 'figure', run.duration_ms !== null && duration(run.duration_ms)),
    el('span', 'figure', run.task !== null && dollars(run.cost_usd)),
    el('span', 'figure muted', moment(run.created_at)),
  );

function stats({ count, failed, totals }: RunListing): HTMLElement {
  const input = totals.input_tokens + totals.cached_input_tokens + totals.cache_write_tokens;
  const unpriced = totals.unpriced_steps;
  return el(
    'div',
    'stats',
    stat('Runs', count.toLocaleString('en')),
    stat('Failed', failed.toLocaleString('en'), count > 0 && `${Math.round((100 * failed) / count)}% of runs`),
    stat('Cost', dollars(totals.known_cost_usd), unpriced > 0 && `steps without a price: ${unpriced}`),
    stat('Tokens', compact(input + totals.output_tokens), `${compact(input)} in, ${compact(totals.output_tokens)} out`),
  );
}

function rows({ runs, more }: RunListing, query: string): HTMLElement[] {
  const button = el('button', 'more', 'Show older runs');
  button.addEventListener('click', async () => {
    button.disabled = true;
    const older = load<RunListing>(`runs?${query}&before=${runs.at(-1)?.run_id}`);
    button.replaceWith(
      ...(await older.then(
        (listing) => rows(listing, query),
        (thrown) => [problem(thrown)],
      )),
    );
  });
  return [...runs.map(row), ...(more ? [button] : [])];
}

function menu(label: string, options: [value: string, text: string][]): HTMLSelectElement {
  return Object.assign(el('select', '', ...options.map(([value, text]) => new Option(text, value))), {
    ariaLabel: label,
  });
}

export function overview(): HTMLElement {
  const search = Object.assign(el('input'), {
    type: 'search',
    placeholder: 'Search tasks, projects, agents, models',
    ariaLabel: 'Search',
  });
  const status = menu('Status', [
    ['', 'Any status'],
    ...STATUSES.map((each): [string, string] => [each, each.replace('_', ' ')]),
  ]);
  const project = menu('Project', [
    ['', 'All projects'],
    ['this', 'This project'],
  ]);
  const reload = el('button', '', 'Refresh');
  const results = el('div', 'stack', el('p', 'muted', 'Loading…'));
  const queryNow = (): string =>
    String(new URLSearchParams({ q: search.value, status: status.value, project: project.value }));

  function draw(listing: RunListing, query: string): HTMLElement[] {
    const filtered = search.value || status.value || project.value;
    const none = filtered ? 'No run fits these filters.' : 'No runs yet. Start one with: cli-switch run "<task>"';
    if (listing.count === 0) return [el('p', 'card muted', none)];
    return [
      stats(listing),
      card('Cost over time (UTC)', costChart(listing.costs)),
      el('div', 'card runs', ...rows(listing, query)),
    ];
  }

  // One request at a time, so that typing neither floods the server nor shows an older answer last.
  let loading = false;
  async function refresh(): Promise<void> {
    if (loading) return;
    loading = true;
    const query = queryNow();
    const content = await load<RunListing>(`runs?${query}`).then(
      (listing) => draw(listing, query),
      (thrown) => [problem(thrown)],
    );
    loading = false;
    if (query === queryNow()) results.replaceChildren(...content);
    else await refresh();
  }
  const filters = el('div', 'filters', search, status, project, reload);
  filters.addEventListener('input', refresh);
  reload.addEventListener('click', refresh);
  void refresh();
  return el('div', 'stack', filters, results);
}
