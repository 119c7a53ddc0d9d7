import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, extname, join, posix, relative, sep } from 'node:path';
import type { Warning } from '../../generated/types.ts';
import { checkSize, type Limit } from '../result/limits.ts';
import { decodeText, readText } from '../validation/text-file.ts';
import type { Project } from '../workspace/project.ts';

export const PROJECT_FILE = '.cli-switch.yaml';

/** The files that steer a run. Paths are relative to the project's root. */
export interface ProjectFiles {
  /** The working directory first, up to the root, which is ''. */
  folders: string[];
  read(path: string, limit: Limit): string | null;
  /** The names of the files in a folder, sorted. */
  list(folder: string): string[];
}

function foldersOf({ root, cwd }: Project): string[] {
  const names = relative(root, cwd).split(sep).filter(Boolean);
  return [...names.map((_, index) => names.slice(0, names.length - index).join('/')), ''];
}

const kindOf = (path: string): string => (extname(path) || basename(path)).toLowerCase().replace('.yml', '.yaml');

const codeFor = (limit: Limit) => (limit === 'config' ? 'CONFIG_INVALID' : 'USAGE');

/** Null for a link that leaves the project or enters .git: a pull request could aim one at a secret. */
export function realPathInside(root: string, path: string): string | null {
  if (!existsSync(join(root, path))) return null;
  const real = realpathSync(join(root, path));
  const names = relative(root, real).toLowerCase().split(sep);
  return names[0] === '..' || names.includes('.git') ? null : real;
}

export function filesOnDisk(project: Project, warnings: Warning[]): ProjectFiles {
  const fileAt = (path: string): string | null => {
    const real = realPathInside(project.root, path);
    // A job's secrets often lie in the checkout too, as in .env, so a link must lead to its own kind of file.
    return real && kindOf(real) === kindOf(path) && statSync(real).isFile() ? real : null;
  };
  return {
    folders: foldersOf(project),
    read(path, limit) {
      const real = fileAt(path);
      if (real) return readText(real, limit, codeFor(limit));
      const message = `${path} is not read: only a file, or a link to the same kind of file inside the project, counts`;
      if (existsSync(join(project.root, path)) && !warnings.some((warning) => warning.message === message))
        warnings.push({ code: 'FILE_SKIPPED', message });
      return null;
    },
    list(folder) {
      const real = realPathInside(project.root, folder);
      const entries = real && statSync(real).isDirectory() ? readdirSync(real, { withFileTypes: true }) : [];
      const files = entries.filter((entry) => entry.isFile() || fileAt(join(folder, entry.name)));
      return files.map(({ name }) => name).sort();
    },
  };
}

export async function filesAtCommit(project: Project, ref: string, env: NodeJS.ProcessEnv): Promise<ProjectFiles> {
  const { readCommittedFiles } = await import('../workspace/committed-files.ts');
  const folders = foldersOf(project);
  const names = [PROJECT_FILE, '.cli-switch', 'AGENTS.md', 'CLAUDE.md'];
  const paths = folders.flatMap((folder) => names.map((name) => posix.join(folder, name)));
  const files = await readCommittedFiles(project, ref, paths, env);
  return {
    folders,
    read(path, limit) {
      const bytes = files.get(posix.normalize(path));
      if (!bytes) return null;
      checkSize(limit, bytes.length, `${ref}:${path}`);
      return decodeText(bytes, `${ref}:${path}`, codeFor(limit));
    },
    list: (folder) =>
      [...files.keys()]
        .filter((path) => posix.relative(posix.dirname(path), folder || '.') === '')
        .map((path) => posix.basename(path))
        .sort(),
  };
}

/** The nearest one, from the working directory up. */
export function findProjectFile(files: ProjectFiles): { path: string; text: string } | null {
  for (const folder of files.folders) {
    const path = posix.join(folder, PROJECT_FILE);
    const text = files.read(path, 'config');
    if (text !== null) return { path, text };
  }
  return null;
}

/** For a run that must not be steered by the project. */
export const NO_PROJECT_FILES: ProjectFiles = { folders: [], read: () => null, list: () => [] };
