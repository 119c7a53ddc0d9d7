import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { ChangedFile } from '../../generated/types.ts';
import { SwitchError } from '../result/errors.ts';
import { readBytes } from '../validation/text-file.ts';
import { backUp, clearEmptyFolders, keepPermissions, putBack } from './backup.ts';
import { GitFailure } from './git.ts';
import { describeFile, parseCounts } from './patch.ts';
import { folderCheck, onDisk, parentOf, type RawPath, splitRecords, statOf } from './paths.ts';
import type { Project } from './project.ts';
import { tidyPatch } from './saved-patch.ts';
import { readSettings } from './settings.ts';
import { createStore, type Store, withScratchDir } from './store.ts';

export interface Attempt {
  store: Store;
  flags: string[];
}

/** Applies a patch to the user's working tree, whole or not at all. The index is not touched. */
export async function applyToProject(
  project: Project,
  patchFile: string,
  env: NodeJS.ProcessEnv,
  { reverse = false } = {},
): Promise<ChangedFile[]> {
  const file = resolve(project.cwd, patchFile);
  const saved = readBytes(file, 'patch');
  if (saved.length === 0)
    throw new SwitchError(
      'NO_CHANGES',
      `${file} is empty`,
      'a run leaves it empty when it changes nothing or is rejected',
    );
  const tidy = tidyPatch(saved);
  const settings = await readSettings(project, env);
  return withScratchDir(env, (scratchDir) => {
    // Our patches hold the bytes on disk; one from `git diff` holds converted line ends.
    const stores = (['raw', 'converted'] as const).map((content) =>
      createStore({ project, settings, scratchDir, env, content }),
    );
    const attempts = stores.map((store) => ({ store, flags: reverse ? ['--reverse'] : [] }));
    const tidyFile = join(scratchDir, 'tidy.patch');
    if (tidy.equals(saved)) return applyWhole(file, attempts);
    writeFileSync(tidyFile, tidy);
    // As saved, a patch with CRLF may be the one that fits files with CRLF.
    return findFit(tidyFile, attempts).then(
      (attempt) => applyWhole(tidyFile, [attempt]),
      () => applyWhole(file, attempts),
    );
  });
}

/** The first attempt under which git accepts the patch; else APPLY_CONFLICT, with git's first objection. */
export async function findFit(file: string, attempts: Attempt[]): Promise<Attempt> {
  let objection: unknown;
  for (const attempt of attempts) {
    try {
      await gitApply(attempt, file, '--check');
      return attempt;
    } catch (error) {
      objection ??= error;
    }
  }
  throw asConflict(objection, file);
}

export async function applyWhole(file: string, attempts: Attempt[]): Promise<ChangedFile[]> {
  const attempt = await findFit(file, attempts);
  const { root } = attempt.store;
  const list = async (...flags: string[]) =>
    splitRecords(await gitApply(attempt, file, '--numstat', '-z', ...flags)).map(parseCounts);
  // Only the reversed patch names the file that a rename removes.
  const [forward, reversed] = await Promise.all([list(), list('--reverse')]);
  const counts = new Map(
    [...reversed.map((file) => ({ ...file, additions: 0, deletions: 0 })), ...forward].map((c) => [c.path, c]),
  );
  const backup = await backUp(root, [...counts.keys()]);
  try {
    clearEmptyFolders(backup);
    await gitApply(attempt, file);
  } catch (error) {
    // git checks every hunk first, but stops halfway when a write fails.
    putBack(backup);
    throw asConflict(error, file);
  }
  keepPermissions(backup);
  const isRealFolder = folderCheck(root);
  const exists = (path: RawPath): boolean =>
    isRealFolder(parentOf(path)) && statOf(onDisk(root, path))?.isDirectory() === false;
  const named = new Set(forward.map(({ path }) => path));
  return [...counts.values()]
    .filter(({ path }) => named.has(path) || !exists(path))
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .map((file) => describeFile(file, backup.files.get(file.path) !== null, exists(file.path)));
}

function gitApply({ store, flags }: Attempt, file: string, ...more: string[]): Promise<Buffer> {
  return store.git(['apply', '--whitespace=nowarn', ...flags, ...more, file]);
}

function asConflict(error: unknown, file: string): unknown {
  if (!(error instanceof GitFailure)) return error;
  const reason = error.message.replace(/^(error|fatal): /gm, '').replaceAll('\n', '; ');
  return new SwitchError(
    'APPLY_CONFLICT',
    `the patch does not apply: ${reason}`,
    `no file was changed; to take the parts that fit: git apply --reject ${file}`,
  );
}
