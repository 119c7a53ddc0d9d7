import { lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import type { RunOptions } from '../../generated/types.ts';
import { attempt } from '../history/folders.ts';
import { listOptional } from '../workspace/paths.ts';

const OWNER_MAY_WRITE = 0o200;

const targetOf = (descriptor: string): string => attempt(() => readlinkSync(descriptor)) ?? '';

/** What the later commands of this process's pipeline, such as `tee`, have open for writing. */
function descriptorsDownstream(own: string[]): string[] {
  const pipesAmong = (descriptors: string[]): string[] =>
    descriptors.map(targetOf).filter((target) => target.startsWith('pipe:'));
  const pipes = new Set(pipesAmong(own));
  if (pipes.size === 0) return [];
  const readers = listOptional('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => ({ folder: `/proc/${pid}/fd`, stdin: targetOf(`/proc/${pid}/fd/0`) }));
  const found: string[] = [];
  for (const pipe of pipes) {
    for (const { folder } of readers.filter(({ stdin }) => stdin === pipe)) {
      found.push(...listOptional(folder).map((name) => `${folder}/${name}`));
      for (const next of pipesAmong([`${folder}/1`])) pipes.add(next);
    }
  }
  return found.filter((descriptor) => attempt(() => lstatSync(descriptor).mode & OWNER_MAY_WRITE));
}

/** Files that this process's output reaches while the agent works, as in `2> run.log` or `| tee run.log`. They are not the agent's changes. */
export function ownOutputFiles({ events }: RunOptions): string[] {
  const own = ['/proc/self/fd/1', '/proc/self/fd/2'];
  return [...(events ? [events] : []), ...own, ...descriptorsDownstream(own)].flatMap(
    (path) => attempt(() => (statSync(path).isFile() && statSync(path).nlink > 0 ? [realpathSync(path)] : [])) ?? [],
  );
}
