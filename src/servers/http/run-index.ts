import { basename } from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { runIds } from '../../history/folders.ts';
import { listedRun, summaryOf } from '../../history/listing.ts';
import { groupsOf, type Spending, spendingOf, totalsOf } from '../../history/usage.ts';

interface Entry {
  summary: ReturnType<typeof summaryOf>;
  spending: Spending[];
  /** In lower case. */
  searched: string;
}

export interface RunQuery {
  text: string;
  status: string;
  projectRoot: string;
  /** Only runs older than this one are listed. The totals are of all. */
  before: string;
}

export type RunListing = Awaited<ReturnType<RunIndex['list']>>;

const PAGE = 100;
// The key proxies of running steps share this thread.
const READS_AT_ONCE = 100;

/** What the page lists of each stored run. A run with a result never changes, so it is read once. */
export class RunIndex {
  readonly #home: string;
  #finished = new Map<string, Entry>();

  constructor(home: string) {
    this.#home = home;
  }

  async #entries(): Promise<Entry[]> {
    const entries: Entry[] = [];
    const finished = new Map<string, Entry>();
    let reads = 0;
    for (const id of runIds(this.#home)) {
      const entry = this.#finished.get(id) ?? this.#read(id);
      if (!this.#finished.has(id) && ++reads % READS_AT_ONCE === 0) await letOthersRun();
      if (entry.summary.task !== null) finished.set(id, entry);
      entries.push(entry);
    }
    this.#finished = finished;
    return entries;
  }

  #read(id: string): Entry {
    const listed = listedRun(this.#home, id);
    const summary = summaryOf(listed);
    const { task, agent, model, capability, error, project_root: root } = summary;
    const searched = [id, task, agent, model, capability, error, basename(root ?? '')].join(' ').toLowerCase();
    return { summary, spending: spendingOf(listed), searched };
  }

  async list({ text, status, projectRoot, before }: RunQuery) {
    const words = text.toLowerCase().split(/\s+/);
    const found = (await this.#entries()).filter(
      ({ summary, searched }) =>
        (!status || summary.status === status) &&
        (!projectRoot || summary.project_root === projectRoot) &&
        words.every((word) => searched.includes(word)),
    );
    const older = found.filter(({ summary }) => !before || summary.run_id < before);
    const steps = found.flatMap(({ spending }) => spending);
    const agents = groupsOf(steps, 'agent').map(({ name }) => name);
    const costsOf = (agent: string): Record<string, number> =>
      Object.fromEntries(
        groupsOf(
          steps.filter((step) => step.agent === agent),
          'day',
        ).map(({ name, known_cost_usd: cost }) => [name, cost ?? 0]),
      );
    return {
      runs: older.slice(0, PAGE).map(({ summary }) => summary),
      more: older.length > PAGE,
      count: found.length,
      failed: found.filter(({ summary }) => summary.status === 'failed').length,
      totals: totalsOf(steps),
      costs: agents.map((agent) => ({ agent, by_day: costsOf(agent) })),
    };
  }
}
