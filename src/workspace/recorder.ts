import type { Baseline } from './first-snapshot.ts';
import { type RawPath, toText } from './paths.ts';
import { scanTree } from './scan.ts';
import { amendTree, compareTrees, type Entry, writeTree } from './trees.ts';
import type { WorkspaceRequest } from './workspace.ts';

interface State {
  /** The tree of what is on disk. */
  disk: string;
  /** What test and set-up commands left, for as long as the agent does not touch it. */
  byproducts: Map<RawPath, Entry>;
}

/** Follows a working tree from its baseline, and tells the agent's changes from those of commands. */
export class Recorder {
  readonly baseline: Baseline;
  readonly #warn: WorkspaceRequest['warn'];
  readonly #ignoredAtStart: Set<RawPath>;
  readonly #states = new Map<string, State>();
  #state: State;
  #ignored: RawPath[];
  #queue: Promise<unknown> = Promise.resolve();

  constructor(baseline: Baseline, warn: WorkspaceRequest['warn']) {
    this.baseline = baseline;
    this.#warn = warn;
    this.#ignored = baseline.ignored;
    this.#ignoredAtStart = new Set(baseline.ignored);
    this.#state = { disk: baseline.tree, byproducts: new Map() };
    this.#states.set(baseline.tree, this.#state);
  }

  /** The tree of the start plus the agent's changes. */
  snapshot(): Promise<string> {
    return this.#inTurn(async () => {
      const { store, tree: start } = this.baseline;
      const disk = await this.#scan();
      let tree = disk;
      if (this.#state.byproducts.size > 0) {
        const changes = await compareTrees(store, start, disk);
        tree = await amendTree(
          store,
          start,
          changes.filter((change) => !this.#isByproduct(change)),
        );
      }
      this.#states.set(tree, this.#state);
      return tree;
    });
  }

  /** Everything on disk now, as the start of another workspace. */
  current(): Promise<Baseline> {
    return this.#inTurn(async () => {
      const tree = await this.#scan();
      const ignored = [...this.ignored];
      return {
        ...this.baseline,
        tree,
        ignored,
        matchesIndex: this.baseline.matchesIndex && tree === this.baseline.tree,
      };
    });
  }

  /** A file that the agent changed is recorded as it is on disk even if a command rewrites it: that is what was tested. */
  async unrecorded<T>(command: () => Promise<T>): Promise<T> {
    const { store, tree: start } = this.baseline;
    const before = await this.#inTurn(() => this.#scan());
    try {
      return await command();
    } finally {
      await this.#inTurn(async () => {
        const disk = await this.#scan();
        if (disk === before) return;
        const [earlier, now] = await Promise.all([
          compareTrees(store, start, before),
          compareTrees(store, start, disk),
        ]);
        const own = new Map(
          earlier.filter((change) => !this.#isByproduct(change)).map(({ path, after }) => [path, after]),
        );
        const entries = new Map(now.map(({ path, after }) => [path, after]));
        this.#state = { disk, byproducts: new Map([...entries].filter(([path]) => !own.has(path))) };
        const rewritten = [...own.keys()].filter((path) => entries.get(path) !== own.get(path));
        if (rewritten.length === 0) return;
        const names = rewritten.map(toText).join(', ');
        this.#warn(
          'COMMAND_REWROTE_FILES',
          `a command rewrote files that the agent had changed; the patch has them as it left them: ${names}`,
        );
      });
    }
  }

  /** Puts the disk back as it was at a snapshot, with what commands had written by then. */
  restore(tree: string): Promise<void> {
    return this.#inTurn(async () => {
      const state = this.#states.get(tree);
      if (!state) throw new Error(`${tree} is not a snapshot of this workspace`);
      await this.#scan();
      await this.#checkOut(state);
    });
  }

  /** Undoes the changes that lead to `end`, except in files that have changed again since. */
  undo(end: string): Promise<void> {
    return this.#inTurn(async () => {
      const { store, tree: start } = this.baseline;
      const disk = await this.#scan();
      const changedSince = new Set((await compareTrees(store, end, disk)).map(({ path }) => path));
      const reverse = (await compareTrees(store, end, start)).filter(({ path }) => !changedSince.has(path));
      await this.#checkOut({ ...this.#state, disk: await amendTree(store, disk, reverse) });
    });
  }

  /** What was ignored at the start or at the last look. */
  get ignored(): ReadonlySet<RawPath> {
    return new Set([...this.#ignoredAtStart, ...this.#ignored]);
  }

  get byproducts(): ReadonlySet<RawPath> {
    return new Set(this.#state.byproducts.keys());
  }

  #isByproduct({ path, after }: { path: RawPath; after: Entry }): boolean {
    return this.#state.byproducts.get(path) === after;
  }

  async #scan(): Promise<string> {
    const { store, tree } = this.baseline;
    const known = this.#state.disk;
    // If the scan fails halfway, the next one must not take the index for the known tree.
    this.#state = { ...this.#state, disk: '' };
    const scan = await scanTree(store, tree.length, this.#ignoredAtStart);
    this.#ignored = scan.ignored;
    this.#state = { ...this.#state, disk: scan.dirty || !known ? await writeTree(store) : known };
    return this.#state.disk;
  }

  async #checkOut(state: State): Promise<void> {
    // Writes only the files in which the store's index, just scanned, differs from the tree.
    if (state.disk !== this.#state.disk) await this.baseline.store.git(['read-tree', '--reset', '-u', state.disk]);
    this.#state = state;
  }

  /** The store has one index, so its users take turns. */
  #inTurn<T>(job: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(job);
    this.#queue = result.catch(() => {});
    return result;
  }
}
