import { type Dirent, readdirSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { onDisk, type RawPath, statOf, succeeds } from './paths.ts';

// A change within the clock's step of a listing could leave the folder's time as it was.
const COARSEST_CLOCK_MS = 2000;
const FOLDERS_PER_PAUSE = 10;

/** Lists a tree's subfolders and the files of interest. A folder is read again only when its ctime, which no program can set, has moved. */
export class FolderListings {
  readonly #root: string;
  readonly #wanted: RegExp;
  readonly #known = new Map<RawPath, { version: string; entries: Dirent[] }>();

  constructor(root: string, wanted: RegExp) {
    this.#root = root;
    this.#wanted = wanted;
  }

  /** Goes through the tree from the top; `visit` says whether to enter a folder. */
  async walk(visit: (path: RawPath, entry: Dirent) => boolean): Promise<void> {
    const folders = [''];
    for (const [at, folder] of folders.entries()) {
      for (const entry of this.#list(folder)) {
        const path = folder ? `${folder}/${entry.name}` : entry.name;
        if (visit(path, entry) && entry.isDirectory()) folders.push(path);
      }
      if (at % FOLDERS_PER_PAUSE === FOLDERS_PER_PAUSE - 1) await setImmediate();
    }
  }

  #list(folder: RawPath): Dirent[] {
    const place = onDisk(this.#root, folder);
    const stats = statOf(place);
    const version = `${stats?.ino} ${stats?.ctimeMs}`;
    const known = this.#known.get(folder);
    if (known?.version === version) return known.entries;
    let all: Dirent[] = [];
    succeeds(() => (all = readdirSync(place, { withFileTypes: true, encoding: 'latin1' })));
    const entries = all.filter((entry) => entry.isDirectory() || this.#wanted.test(entry.name));
    if (stats && Date.now() - stats.ctimeMs > COARSEST_CLOCK_MS) this.#known.set(folder, { version, entries });
    return entries;
  }
}
