import { existsSync, realpathSync, statSync } from 'node:fs';
import type { RunOptions } from '../../generated/types.ts';

/** Files that this process writes while the agent works, such as `2> run.log`. They are not the agent's changes. */
export const ownOutputFiles = ({ events }: RunOptions): string[] =>
  [events ?? '', '/proc/self/fd/1', '/proc/self/fd/2']
    .filter((path) => existsSync(path) && statSync(path).isFile() && statSync(path).nlink > 0)
    .map((path) => realpathSync(path));
