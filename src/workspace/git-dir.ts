import { cpSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CONTENT_KEYS, type ConfigEntry, FORMAT_KEYS, formatConfig, pickConfig, readConfigFile } from './git-config.ts';
import type { GitDirs } from './nested.ts';
import { readOptional, statOf, succeeds } from './paths.ts';
import { copyIndex, writeGitFiles } from './store.ts';

const OWN_FILES = ['HEAD', 'MERGE_HEAD', 'MERGE_MSG', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'info/sparse-checkout'];
const SHARED_FILES = ['shallow', 'info/exclude', 'info/attributes'];
const KEPT_KEYS = [
  ...FORMAT_KEYS,
  ...CONTENT_KEYS,
  'core.sparsecheckout',
  'core.sparsecheckoutcone',
  'user.name',
  'user.email',
];

const DEFAULTS: ConfigEntry[] = [
  ['user.name', 'cli-switch'],
  ['user.email', 'cli-switch@localhost'],
  ['gc.auto', '0'],
];

/** Makes a git directory with the same HEAD, refs and index, borrowed objects, and no remote, hook or token. */
export function copyGitDir(from: GitDirs | null, to: string, objectDirs: string[], env: NodeJS.ProcessEnv): void {
  const read = (dir: string, names: string[]) =>
    names.map((name) => [name, Buffer.from(readOptional(join(dir, name), 'latin1'), 'latin1')]);
  writeGitFiles(to, {
    HEAD: 'ref: refs/heads/main\n',
    config: formatConfig([...new Map([...DEFAULTS, ...pickConfig(readConfig(from, env), KEPT_KEYS)])]),
    'objects/info/alternates': objectDirs.map((dir) => `${dir}\n`).join(''),
    ...(from && Object.fromEntries([...read(from.dir, OWN_FILES), ...read(from.commonDir, SHARED_FILES)])),
    ...(from && packRefs(from.commonDir)),
  });
  if (!from) return;
  copyIndex(from.dir, to);
  if (statOf(join(from.commonDir, 'reftable'))) copyReftable(from, to);
}

/** An object directory and, at any depth, those that it borrows from. */
export function objectDirsOf(objects: string, found: string[] = []): string[] {
  if (found.includes(objects) || !statOf(objects)) return found;
  found.push(objects);
  for (const line of readOptional(join(objects, 'info/alternates')).split('\n')) {
    if (line && !line.startsWith('#')) objectDirsOf(resolve(objects, line), found);
  }
  return found;
}

function readConfig(git: GitDirs | null, { HOME, XDG_CONFIG_HOME }: NodeJS.ProcessEnv): Map<string, string> {
  const configHome = XDG_CONFIG_HOME || (HOME && join(HOME, '.config'));
  const files = [
    configHome && join(configHome, 'git/config'),
    HOME && join(HOME, '.gitconfig'),
    git && join(git.commonDir, 'config'),
    git && join(git.dir, 'config.worktree'),
  ];
  return new Map(files.flatMap((file) => (file ? readConfigFile(file, { home: HOME }) : [])));
}

/** All refs as one file, since writing thousands of small ones is slow. Symbolic refs cannot be packed. */
function packRefs(commonDir: string): Record<string, string> {
  const packed = readOptional(join(commonDir, 'packed-refs')).matchAll(/^(\w+) (.+)$/gm);
  const refs = new Map([...packed].map(([, id = '', name = '']) => [name, id]));
  const symbolic: Record<string, string> = {};
  const folders = ['refs'];
  for (const folder of folders) {
    // A ref that is packed or deleted meanwhile takes its empty folder with it.
    succeeds(() => {
      for (const entry of readdirSync(join(commonDir, folder), { withFileTypes: true })) {
        const name = `${folder}/${entry.name}`;
        if (entry.isDirectory()) folders.push(name);
        if (!entry.isFile() || name.endsWith('.lock')) continue;
        const value = readOptional(`${commonDir}/${name}`);
        if (value.startsWith('ref:')) symbolic[name] = value;
        else if (/^[\da-f]{40,}\s*$/.test(value)) refs.set(name, value.trim());
      }
    });
  }
  refs.delete('refs/stash');
  return { ...symbolic, 'packed-refs': [...refs].map(([name, id]) => `${id} ${name}\n`).join('') };
}

/** A linked worktree keeps its HEAD in tables of its own, which cannot be merged without git. */
function copyReftable(from: GitDirs, to: string): void {
  cpSync(join(from.commonDir, 'reftable'), join(to, 'reftable'), { recursive: true });
  if (from.dir === from.commonDir) return;
  // So the copy is a linked worktree too, of a common directory made of the same files.
  const common = join(to, 'common');
  mkdirSync(common);
  for (const name of ['reftable', 'objects', 'refs', 'config', 'info', 'shallow']) {
    if (statOf(join(to, name))) renameSync(join(to, name), join(common, name));
  }
  cpSync(join(from.dir, 'reftable'), join(to, 'reftable'), { recursive: true });
  writeFileSync(join(to, 'commondir'), 'common\n');
}
