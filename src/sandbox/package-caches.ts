import { copyFileSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isInside } from '../process/executables.ts';
import { foldersOf, type Project } from '../workspace/project.ts';

/** A cache that is lent as links in the private HOME, so that a tool can add to it without writing to the user's. */
interface Cache {
  /** It is lent to projects that have one of these files. */
  manifests: string[];
  /** The variable that moves it, and its place under HOME otherwise. */
  variable: string;
  usual: string;
  /** The parts that hold no login, each with the depth at which its packages lie. */
  parts: Record<string, number>;
}

const CACHES: Cache[] = [
  {
    manifests: ['Cargo.toml'],
    variable: 'CARGO_HOME',
    usual: '.cargo',
    parts: { 'registry/cache': 2, 'registry/index': Number.POSITIVE_INFINITY },
  },
  { manifests: ['package.json'], variable: 'COREPACK_HOME', usual: '.cache/node/corepack', parts: { '.': 3 } },
  {
    manifests: ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'tox.ini', 'pytest.ini', 'conftest.py'],
    variable: 'PYTHONUSERBASE',
    usual: '.local',
    parts: { lib: 3 },
  },
];

export interface Loan {
  readable: string[];
  env: Record<string, string>;
}

function linkTree(from: string, to: string, depth: number): void {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory() && depth > 1) linkTree(source, target, depth - 1);
    // The tools rewrite these notes of theirs.
    else if (entry.isFile() && entry.name.endsWith('.json')) copyFileSync(source, target);
    else symlinkSync(source, target);
  }
}

/** Lets commands find what the user has already downloaded. `home` must be one that no child has used. */
export function lendPackageCaches(home: string, project: Project, env: NodeJS.ProcessEnv): Loan {
  const uses = (names: string[]): boolean =>
    foldersOf(project).some((folder) => names.some((name) => existsSync(join(folder, name))));
  const loan: Loan = { readable: [], env: {} };
  if (!env.HOME) return loan;
  for (const { variable, usual, parts } of CACHES.filter(({ manifests }) => uses(manifests))) {
    for (const [part, depth] of Object.entries(parts)) {
      const source = join(env[variable] || join(env.HOME, usual), part);
      // The agent could aim one inside the project at any folder.
      if (isInside(source, project.root)) continue;
      try {
        linkTree(source, join(home, usual, part), depth);
        loan.readable.push(source);
      } catch {
        // What is missing or unreadable, the tool downloads.
      }
    }
  }
  // Go's download cache has the layout of a proxy.
  const modules = env.GOMODCACHE || join(env.GOPATH?.split(':')[0] || join(env.HOME, 'go'), 'pkg/mod');
  const downloads = join(modules, 'cache/download');
  if (!uses(['go.mod', 'go.work']) || isInside(downloads, project.root)) return loan;
  return {
    readable: [...loan.readable, downloads],
    env: { GOPROXY: `${pathToFileURL(downloads)},https://proxy.golang.org,direct` },
  };
}
