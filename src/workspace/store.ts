import { copyFileSync, mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { makeInTempFolder } from '../process/temp-folder.ts';
import { type GitCall, runGit } from './git.ts';
import { CONTENT_KEYS, type ConfigEntry, formatConfig, pickConfig } from './git-config.ts';
import { listOptional, readOptional, statOf } from './paths.ts';
import type { Project } from './project.ts';
import type { Settings } from './settings.ts';

/** A private git directory over a working tree. Its config is ours, so git runs no hook, filter or monitor. */
export interface Store {
  dir: string;
  root: string;
  git(args: string[], options?: StoreCall): Promise<Buffer>;
  /** For commands that print one object id. */
  id(args: string[], options?: StoreCall): Promise<string>;
}

type StoreCall = Partial<Omit<GitCall, 'cwd'>>;

export interface StoreRequest {
  project: Project;
  settings: Settings;
  scratchDir: string;
  env: NodeJS.ProcessEnv;
  /** `raw` records the bytes on disk; `converted` treats line ends and modes as the user's git does. */
  content: 'raw' | 'converted';
}

const ALTERNATES = 'objects/info/alternates';
const RAW_ATTRIBUTES = '* -text -filter -ident -working-tree-encoding !diff\n';

const CONFIG: ConfigEntry[] = [
  ['core.compression', '0'], // The objects live for one run.
  ['core.safecrlf', 'false'],
  ['core.quotepath', 'false'],
  ['core.splitindex', 'false'], // These two drop what a copied index brings along.
  ['core.untrackedcache', 'false'],
  ['checkout.workers', '0'], // One for each core.
];

export function createStore({ project, settings, scratchDir, env, content }: StoreRequest): Store {
  const dir = mkdtempSync(join(scratchDir, 'store-'));
  const inherited = ['extensions.objectformat', ...(content === 'raw' ? ['core.ignorecase'] : CONTENT_KEYS)];
  writeGitFiles(dir, {
    HEAD: 'ref: refs/heads/none\n',
    config: formatConfig([...CONFIG, ...pickConfig(settings.config, inherited)]),
    'info/exclude': settings.excludes,
    'info/attributes': content === 'raw' ? RAW_ATTRIBUTES : `${settings.attributes}* !diff\n`,
    [ALTERNATES]: project.git ? `${join(project.git.commonDir, 'objects')}\n` : '',
    shallow: project.git ? readOptional(join(project.git.commonDir, 'shallow')) : '',
  });
  return storeAt(dir, project.root, env);
}

/** A store with the same rules and objects, and an empty index, over another working tree. */
export function forkStore(
  parent: Store,
  root: string,
  { scratchDir, env }: Pick<StoreRequest, 'scratchDir' | 'env'>,
): Store {
  const dir = mkdtempSync(join(scratchDir, 'store-'));
  const names = ['HEAD', 'config', 'info/exclude', 'info/attributes', 'shallow'];
  const borrowed = `${join(parent.dir, 'objects')}\n${readOptional(join(parent.dir, ALTERNATES))}`;
  writeGitFiles(dir, {
    ...Object.fromEntries(names.map((name) => [name, readOptional(join(parent.dir, name))])),
    [ALTERNATES]: borrowed,
  });
  return storeAt(dir, root, env);
}

/** The same objects and index over another working tree. */
export function storeAt(dir: string, root: string, { PATH }: NodeJS.ProcessEnv): Store {
  const sealed = {
    PATH,
    LC_ALL: 'C',
    GIT_DIR: dir,
    GIT_WORK_TREE: root,
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ATTR_NOSYSTEM: '1',
  };
  const git: Store['git'] = (args, options) =>
    runGit(args, { ...options, cwd: root, env: { ...sealed, ...options?.env } });
  return { dir, root, git, id: async (args, options) => (await git(args, options)).toString().trim() };
}

/** Lays out a git directory with the files that are not empty. Quicker than `git init`, and has no template. */
export function writeGitFiles(dir: string, files: Record<string, string | Buffer>): void {
  for (const folder of ['objects', 'refs']) mkdirSync(join(dir, folder), { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    if (content.length === 0) continue;
    if (name.includes('/')) mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
}

/** Copies a git directory's index, split or not, if it has one. */
export function copyIndex(from: string, to: string): void {
  const stats = statOf(join(from, 'index'));
  if (!stats) return;
  for (const name of listOptional(from)) {
    if (name === 'index' || name.startsWith('sharedindex.')) copyFileSync(join(from, name), join(to, name));
  }
  // git rereads files that are as new as the index. A newer copy would hide an edit of the same size and second.
  utimesSync(join(to, 'index'), stats.atime, Math.floor(stats.mtimeMs / 1000));
}

/** A place for stores outside a run. */
export async function withScratchDir<T>(env: NodeJS.ProcessEnv, job: (dir: string) => Promise<T>): Promise<T> {
  // Not tmp-promise, which would leave a listener on the process of a library's caller.
  const dir = makeInTempFolder(env, (tmp) => mkdtempSync(resolve(tmp, 'cli-switch-')));
  try {
    return await job(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
