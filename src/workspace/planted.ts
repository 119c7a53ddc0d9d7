import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { isDeepStrictEqual, promisify } from 'node:util';
import { SwitchError } from '../result/errors.ts';
import { backUp, putBack, readOriginal } from './backup.ts';
import { DEPENDENCY_NAMES } from './dependencies.ts';
import { FolderListings } from './folder-listings.ts';
import { folderCheck, isCovered, onDisk, parentOf, type RawPath, statOf, toRaw, toText, walk } from './paths.ts';
import type { Recorder } from './recorder.ts';
import type { WorkspaceRequest } from './workspace.ts';

/** What a later git command or run would obey, though no patch shows it. */
interface Triggers {
  /** Nested `.git` folders, by an identity that survives a move. */
  repositories: Map<RawPath, string>;
  files: RawPath[];
}

const OBEYED_IN_GIT_DIR = ['config', 'config.worktree', 'commondir', 'hooks'];
export const OBEYED_BY_RUNS = ['.cli-switch.yaml', '.cli-switch/skills', '.cli-switch/agents', '.cli-switch/memory.md'];
const TRIGGER_NAME = /^(HEAD$|\.git$|\.cli-switch)/;

async function findTriggers({ baseline, ignored }: Recorder, listings: FolderListings): Promise<Triggers> {
  const { root } = baseline.store;
  const repositories: Triggers['repositories'] = new Map();
  const hooks = baseline.settings.config.get('core.hookspath');
  const hooksFolder = hooks ? toRaw(relative(root, resolve(root, hooks))) : '';
  const places = hooksFolder && !hooksFolder.startsWith('..') ? [hooksFolder] : [];
  await listings.walk((path, entry) => {
    const { name } = entry;
    const folder = parentOf(path);
    // With a HEAD, any folder can pass for a bare repository.
    if (name === 'HEAD' || (name === '.git' && !entry.isDirectory())) places.push(path);
    else if (name === '.git' && folder) {
      const stats = statOf(onDisk(root, path));
      repositories.set(path, `${stats?.ino} ${stats?.birthtimeMs}`);
      places.push(...OBEYED_IN_GIT_DIR.map((part) => `${path}/${part}`));
    } else if (name === '.cli-switch' && !entry.isDirectory()) places.push(path);
    else if (name.startsWith('.cli-switch'))
      places.push(...OBEYED_BY_RUNS.filter((own) => own.split('/')[0] === name).map((own) => join(folder, own)));
    else return name !== '.git' && !ignored.has(path);
    return false;
  });
  const files: RawPath[] = [];
  const visit = (path: RawPath): boolean => {
    const isFolder = statOf(onDisk(root, path))?.isDirectory();
    if (isFolder === false && (isCovered(path, ignored) || path.split('/').includes('.git'))) files.push(path);
    return isFolder === true;
  };
  const isRealFolder = folderCheck(root);
  for (const place of places) if (isRealFolder(parentOf(place)) && visit(place)) await walk(root, place, visit);
  return { repositories, files };
}

/**
 * No mount can stop a new file from being made, so this notes the triggers at the start.
 * The function returned moves new and changed ones out of the project, and puts the earlier ones back.
 */
export async function watchForPlants(
  request: WorkspaceRequest,
  recording: Promise<Recorder>,
): Promise<() => Promise<void>> {
  const { root } = request.project;
  const listings = new FolderListings(root, TRIGGER_NAME);
  // Reads ahead while git is still finding out what is ignored.
  let waiting = true;
  const [recorder] = await Promise.all([
    recording.finally(() => {
      waiting = false;
    }),
    listings.walk((_, { name }) => waiting && name !== '.git' && !DEPENDENCY_NAMES.has(name)),
  ]);
  const start = await findTriggers(recorder, listings);
  const backup = await backUp(root, start.files);
  return async () => {
    const now = await findTriggers(recorder, listings);
    const known = new Set(start.repositories.values());
    const made = [...now.repositories].filter(([, identity]) => !known.has(identity)).map(([path]) => path);
    const newOrMoved = new Set([
      ...made,
      ...[...now.repositories.keys()].filter((path) => !start.repositories.has(path)),
    ]);
    const changed = now.files.filter(
      (path) => !isCovered(path, newOrMoved) && !isDeepStrictEqual(readOriginal(root, path), backup.files.get(path)),
    );
    const planted = [...made, ...changed];
    if (planted.length === 0) return;
    const aside = join(request.cacheDir, 'set-aside', request.runId);
    const stuck: RawPath[] = [];
    for (const path of planted) {
      const target = join(aside, toText(path));
      mkdirSync(dirname(target), { recursive: true });
      // The cache may be on another disk, where a rename fails.
      await promisify(execFile)('mv', [join(root, toText(path)), target], { env: { PATH: '/usr/bin:/bin' } }).catch(
        () => stuck.push(path),
      );
    }
    if (stuck.length > 0)
      throw new SwitchError(
        'PATCH_REJECTED',
        `the run left files that git would obey, and they cannot be moved: ${stuck.map(toText).join(', ')}`,
        'delete them before you run git in the project',
      );
    const files = new Map([...backup.files].filter(([path]) => changed.includes(path)));
    putBack({ root, files, folders: new Map() });
    request.warn(
      'FILES_SET_ASIDE',
      `git or a later run would obey these, and no patch shows them, so the run's versions were moved to ${aside}: ${planted.map(toText).join(', ')}`,
    );
  };
}
