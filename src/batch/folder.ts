import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import batchShape from '../../generated/shapes/batch.ts';
import resultShape from '../../generated/shapes/result.ts';
import type { RunResult } from '../../generated/types.ts';
import { attempt, replaceFile } from '../history/folders.ts';
import { patchRejection } from '../result/envelope.ts';
import { messageOf, SwitchError } from '../result/errors.ts';
import { parseForeignJson } from '../result/foreign-json.ts';
import { claim } from '../workspace/claim.ts';
import type { Shard } from './shard.ts';

export interface Identity {
  id: string;
  fingerprint: string;
}

export type TaskResult = Identity & RunResult;

// No id starts with an underscore. Not a dot file, which artifact uploads leave out.
export const MANIFEST = '_batch.json';
const FORMAT = 1;

const resultFile = (dir: string, id: string): string => join(dir, `${id}.json`);
const patchFile = (dir: string, id: string): string => join(dir, `${id}.patch`);
const readJson = (path: string) => attempt(() => parseForeignJson(readFileSync(path, 'utf8')));

/** A rejected patch may hold a secret, so it stays in the private history. */
const sharablePatch = (result: RunResult): string | null =>
  patchRejection(result) ? null : (result.data?.changes?.patch_file ?? null);

/** The stored result of exactly this task, with its patch where the folder is now. */
export function readResult(dir: string, task: Identity): TaskResult | null {
  const { id, fingerprint, ...stored } = readJson(resultFile(dir, task.id)) ?? {};
  if (id !== task.id || fingerprint !== task.fingerprint || !resultShape.validate(stored)) return null;
  const result = stored as unknown as RunResult;
  if (result.data?.changes && sharablePatch(result)) {
    // Without its patch, the work is not there.
    if (!existsSync(patchFile(dir, id))) return null;
    result.data.changes.patch_file = patchFile(dir, id);
  }
  return { id, fingerprint, ...result };
}

/** The result goes last and whole, so that a kill leaves a task either done or to do. */
export function saveResult(dir: string, result: TaskResult): void {
  const [source, patch] = [sharablePatch(result), patchFile(dir, result.id)];
  const stored = structuredClone(result);
  rmSync(resultFile(dir, result.id), { force: true });
  rmSync(patch, { force: true });
  if (source && stored.data?.changes) {
    copyFileSync(source, patch);
    stored.data.changes.patch_file = patch;
  }
  replaceFile(resultFile(dir, result.id), `${JSON.stringify(stored, null, 2)}\n`);
}

/** Every task of the batch, of all shards, in the file's order. */
export function readManifest(dir: string): Identity[] {
  const { format, tasks } = readJson(join(dir, MANIFEST)) ?? {};
  // The folder may be a download, and its ids become paths.
  if (
    format === FORMAT &&
    Array.isArray(tasks) &&
    batchShape.validate({ tasks: tasks.map((task) => ({ id: task?.id })) })
  )
    return tasks;
  throw new SwitchError(
    'USAGE',
    `${dir} has no readable ${MANIFEST}`,
    'name the folders that cli-switch batch --out wrote',
  );
}

function refuseForeignFiles(dir: string, tasks: Identity[]): void {
  const isOurs = existsSync(join(dir, MANIFEST));
  for (const { id } of tasks) {
    const stored = readJson(resultFile(dir, id));
    const foreign = isOurs
      ? stored && !stored.fingerprint && resultFile(dir, id)
      : [resultFile(dir, id), patchFile(dir, id)].find((path) => existsSync(path));
    if (foreign)
      throw new SwitchError('USAGE', `the task ${id} would overwrite ${foreign}`, 'give --out a folder of its own');
  }
}

/** Readies the folder and holds this shard of it until the function returned is called. */
export function openFolder(dir: string, tasks: Identity[], { index, count }: Shard): () => void {
  try {
    mkdirSync(dir, { recursive: true });
    refuseForeignFiles(dir, tasks);
    // Else one task's result would be an untracked file in the next one's workspace.
    if (readdirSync(dir).length === 0) writeFileSync(join(dir, '.gitignore'), '*\n');
    const release = claim(join(dir, `.lock-${index}-of-${count}`));
    if (!release)
      throw new SwitchError(
        'WORKSPACE_BUSY',
        `another batch is writing to ${dir}`,
        'wait for it, or give --out another folder',
      );
    const listed = tasks.map(({ id, fingerprint }) => ({ id, fingerprint }));
    replaceFile(join(dir, MANIFEST), `${JSON.stringify({ format: FORMAT, tasks: listed })}\n`);
    return release;
  } catch (thrown) {
    if (thrown instanceof SwitchError) throw thrown;
    throw new SwitchError(
      'USAGE',
      `cannot write to ${dir} (${messageOf(thrown).split(',')[0]})`,
      'give --out a folder that can be written',
    );
  }
}
