import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isInside } from '../process/executables.ts';
import { DEPENDENCY_NAMES } from './dependencies.ts';
import { runGit, userGitEnv } from './git.ts';
import { gitDirsAt } from './nested.ts';
import { onDisk, type RawPath, readOptional, splitRecords, statOf, toText } from './paths.ts';
import { scanTree, stage, updateIndex } from './scan.ts';
import { readSettings, type Settings } from './settings.ts';
import { copyIndex, createStore, type Store, writeGitFiles } from './store.ts';
import { writeTree } from './trees.ts';
import type { WorkspaceRequest } from './workspace.ts';

/** A working tree as it was at one moment, byte for byte. */
export interface Baseline {
  store: Store;
  settings: Settings;
  tree: string;
  ignored: RawPath[];
  /** Submodules and other repositories inside the tree. */
  nested: RawPath[];
  /** Whether the tree is exactly what the user's index holds. */
  matchesIndex: boolean;
}

const GITLINK = /\0. 160000 \w+ \d\t([^\0]+)/g;
// Lower case is assume-unchanged and S is skip-worktree: git would not look at these files.
const FLAGGED_ENTRY = /\0[a-zS] (1[02]\d+ \w+ 0\t[^\0]+)/g;
const ANY_ENTRY = /\0. (1[02]\d+ \w+ 0\t[^\0]+)/g;
const ATTRIBUTES_FILE = /\t((?:[^\0]*\/)?\.gitattributes)(?=\0)/g;
const CONVERTING_ATTRIBUTE = /^[^#\n].*[ \t](text|crlf|eol|filter|ident|working-tree-encoding)\b/m;

/** Starts from a copy of the user's index, so that only files which differ from it are read. */
export async function takeFirstSnapshot(request: WorkspaceRequest): Promise<Baseline> {
  const { project } = request;
  const [settings, head] = await Promise.all([readSettings(project, request.env), readHead(request)]);
  const excludes = settings.excludes + extraExcludes(request);
  const store = createStore({ ...request, settings: { ...settings, excludes }, content: 'raw' });
  if (project.git) copyIndex(project.git.dir, store.dir);
  // Against an unborn HEAD, each `git status` would list every file as added.
  if (head) writeGitFiles(store.dir, { HEAD: `${head}\n` });

  const listing = `\0${(await store.git(['ls-files', '--stage', '-v', '-z'])).toString('latin1')}`;
  const find = (pattern: RegExp): string[] => [...listing.matchAll(pattern)].map(([, found = '']) => found);
  const gitlinks = find(GITLINK);
  const attributes = listing.includes('.gitattributes') ? find(ATTRIBUTES_FILE) : [];
  // Before a rollback every file is read: the index may date from conversion rules that are gone now.
  const doubtAll = (request.rollback && request.kind === 'in_place') || convertsContent(store, settings, attributes);
  // Entering an entry anew clears its flags and times, which makes git compare the content.
  const doubted = find(doubtAll ? ANY_ENTRY : FLAGGED_ENTRY);
  await updateIndex(store, ['--force-remove', '--stdin'], gitlinks);
  await updateIndex(store, ['--index-info'], doubted);
  await stageTrackedFiles(store, gitlinks);

  const idLength = settings.config.get('extensions.objectformat') === 'sha256' ? 64 : 40;
  const scan = await scanTree(store, idLength, new Set());
  return {
    store,
    settings,
    tree: await writeTree(store),
    ignored: scan.ignored,
    nested: [...gitlinks, ...scan.nested],
    matchesIndex: !scan.dirty && gitlinks.length === 0,
  };
}

/** The commit that is checked out, if there is one and its tree is at hand. */
async function readHead({ project, env }: WorkspaceRequest): Promise<string | undefined> {
  if (!project.git) return undefined;
  return runGit(['rev-parse', 'HEAD', 'HEAD^{tree}', '--'], { cwd: project.root, env: userGitEnv(env) }).then(
    (output) => output.toString().split('\n')[0],
    () => undefined,
  );
}

/** Whether the index may hold other bytes than the disk does for a file that git calls unchanged. */
function convertsContent(store: Store, settings: Settings, attributeFiles: RawPath[]): boolean {
  if (!/^(false|no|off|0|)$/i.test(settings.config.get('core.autocrlf') ?? '')) return true;
  const files = ['.gitattributes', ...attributeFiles].map((path) => onDisk(store.root, path));
  const texts = files.filter((file) => statOf(file)?.isFile()).map((file) => readOptional(file));
  return [settings.attributes, ...texts].some((text) => CONVERTING_ATTRIBUTE.test(text));
}

/** What a submodule tracks is recorded even where an ignore rule matches it. */
async function stageTrackedFiles(store: Store, submodules: RawPath[]): Promise<void> {
  for (const folder of submodules) {
    const git = gitDirsAt(join(store.root, toText(folder)));
    if (!git) continue;
    const env = { GIT_INDEX_FILE: join(git.dir, 'index') };
    // An index that is split or sparse cannot be read from here; the scan still finds all that is not ignored.
    const tracked = await store.git(['ls-files', '-z'], { env }).then(splitRecords, () => []);
    const paths = tracked.map((path) => `${folder}/${path}`);
    await stage(store, paths);
    await stageTrackedFiles(
      store,
      paths.filter((path) => statOf(onDisk(store.root, path))?.isDirectory()),
    );
  }
}

/** The run's own folders and files, where they lie inside the project. */
export function ownPaths({ project, scratchDir, cacheDir, ownFiles }: WorkspaceRequest): string[] {
  const root = realpathSync(project.root);
  const folders = [scratchDir, cacheDir, ...(ownFiles?.() ?? [])].filter(statOf).map((folder) => realpathSync(folder));
  return folders.filter((folder) => isInside(folder, root)).map((folder) => relative(root, folder));
}

function extraExcludes(request: WorkspaceRequest): string {
  const own = ownPaths(request).map((folder) => `/${folder.replace(/[^\w/]/gu, '\\$&')}`);
  // A plain folder seldom has a .gitignore to say that these are not its own files.
  return [...own, ...(request.project.git ? [] : DEPENDENCY_NAMES)].join('\n');
}
