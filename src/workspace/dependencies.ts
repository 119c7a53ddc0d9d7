import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isInside } from '../process/executables.ts';
import { nameOf, onDisk, parentOf, type RawPath, statOf, toRaw, toText, walk } from './paths.ts';

/** Where package managers install inside a project. */
export const DEPENDENCY_NAMES: ReadonlySet<string> = new Set([
  'node_modules',
  'bower_components',
  '.yarn',
  '.pnp.cjs',
  '.pnp.loader.mjs',
  '.venv',
  'venv',
  '__pypackages__',
  '.bundle',
  'vendor',
  'deps',
  'Pods',
]);

// Launchers and editable installs name the project by its full path, and would run the original's code.
const NAMES_THE_PROJECT = /(^|\/)(\.?bin\/[^/]+|[^/]+\.(pth|egg-link)|__editable__[^/]+\.py)$/;
const MAX_SCRIPT_BYTES = 1 << 20;

export function isDependency(root: string, path: RawPath): boolean {
  if (path.endsWith('.egg-info') || path.split('/').some((name) => DEPENDENCY_NAMES.has(name))) return true;
  return statOf(onDisk(root, `${nameOf(path) === 'pyvenv.cfg' ? parentOf(path) : path}/pyvenv.cfg`)) !== undefined;
}

/** All that lies at or below these paths, parents first, without git directories. */
export async function listFiles(
  root: string,
  paths: RawPath[],
  skipped: ReadonlySet<RawPath>,
): Promise<Map<RawPath, Stats>> {
  const files = new Map<RawPath, Stats>();
  const add = (path: RawPath, stats: Stats): boolean => {
    if (nameOf(path) === '.git' || skipped.has(path) || files.has(path)) return false;
    files.set(path, stats);
    return true;
  };
  for (const path of paths) {
    const file = onDisk(root, path);
    let stats = statOf(file);
    // Dependencies that are a link to a shared folder are copied too, or the agent would write through it.
    if (stats?.isSymbolicLink() && leadsToDependencies(file)) stats = statSync(file);
    if (stats && add(path, stats) && stats.isDirectory()) await walk(root, path, add);
  }
  return files;
}

/** The target must look the part: a link to the user's home is not to be copied into the agent's reach. */
function leadsToDependencies(link: string | Buffer): boolean {
  if (!existsSync(link)) return false;
  const target = realpathSync(link.toString());
  return DEPENDENCY_NAMES.has(basename(target)) || existsSync(join(target, 'pyvenv.cfg'));
}

/** Copies files so that nothing in them leads back to `from`. Returns those that could not be read. */
export async function copyFiles(
  from: string,
  to: string,
  files: [RawPath, Stats][],
  signal: AbortSignal,
): Promise<RawPath[]> {
  const roots = [...new Set([realpathSync(from), from])];
  const unreadable: RawPath[] = [];
  let lastFolder: RawPath | undefined;
  for (const [path, stats] of files) {
    const folder = stats.isDirectory() ? path : parentOf(path);
    if (folder !== lastFolder) {
      await setImmediate();
      signal.throwIfAborted();
      mkdirSync(onDisk(to, folder), { recursive: true });
      lastFolder = folder;
    }
    try {
      if (stats.isSymbolicLink()) copyLink(from, to, roots, path);
      else if (stats.isFile()) copyFile(from, to, roots, path, stats);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EACCES') unreadable.push(path);
      else if (code !== 'ENOENT' && code !== 'EEXIST') throw error;
    }
  }
  return unreadable;
}

function copyLink(from: string, to: string, roots: string[], path: RawPath): void {
  const written = readlinkSync(onDisk(from, path));
  const target = resolve(dirname(join(from, toText(path))), written);
  const root = roots.find((candidate) => isInside(target, candidate));
  const moved = root ? join(to, relative(root, target)) : target;
  symlinkSync(
    root && !isAbsolute(written) ? relative(dirname(join(to, toText(path))), moved) || '.' : moved,
    onDisk(to, path),
  );
}

function copyFile(from: string, to: string, roots: string[], path: RawPath, stats: Stats): void {
  const copy = onDisk(to, path);
  copyFileSync(onDisk(from, path), copy, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  if (stats.size < MAX_SCRIPT_BYTES && NAMES_THE_PROJECT.test(path)) {
    const text = readFileSync(copy, 'latin1');
    const anyRoot = roots.map((root) => toRaw(root).replace(/\W/g, '\\$&')).join('|');
    const moved = text.replace(new RegExp(`(?<![\\w./-])(${anyRoot})(?![\\w.-])`, 'g'), () => toRaw(to));
    if (moved !== text && !text.includes('\0')) {
      chmodSync(copy, 0o600);
      writeFileSync(copy, moved, 'latin1');
      chmodSync(copy, stats.mode);
    }
  }
  // Build tools judge by times: a stale output must not look newer than its source.
  utimesSync(copy, stats.atime, stats.mtime);
}
