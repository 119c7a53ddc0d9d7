import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

// A delivered branch adds objects and its own ref.
const MAY_GROW = /^\.git\/(objects|(logs\/)?refs\/heads\/cli-switch|worktrees)\b/;

/** The bytes and mode of each of a user's files, with the index, stash, config and hooks. */
export function fingerprint(root, folder = '') {
  return readdirSync(join(root, folder)).flatMap((name) => {
    const path = join(folder, name);
    const stats = lstatSync(join(root, path));
    if (MAY_GROW.test(path)) return [];
    if (stats.isDirectory()) return fingerprint(root, path);
    const content = (stats.isSymbolicLink() ? readlinkSync : readFileSync)(join(root, path));
    return `${path} ${stats.mode.toString(8)} ${createHash('sha1').update(content).digest('hex')}`;
  });
}
