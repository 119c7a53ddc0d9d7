import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import type { Settings } from '../config/settings.ts';
import { findExecutable, isExecutable, pathFolders } from '../process/executables.ts';
import type { AgentDefinition } from './agents.ts';

// Where installers put agents; cron and launchd have none of them on PATH.
const HOME_FOLDERS = [
  '.local/bin',
  '.claude/local',
  '.opencode/bin',
  '.npm-global/bin',
  '.bun/bin',
  '.volta/bin',
  '.local/share/pnpm',
  'Library/pnpm',
  '.yarn/bin',
  'bin',
];
const SYSTEM_FOLDERS = ['/usr/local/bin', '/opt/homebrew/bin', '/home/linuxbrew/.linuxbrew/bin'];

const entriesOf = (folder: string): string[] =>
  existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];

export function searchFolders(env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME;
  const nvmVersions = home ? entriesOf(join(env.NVM_DIR ?? join(home, '.nvm'), 'versions/node')).reverse() : [];
  const usual = [
    ...(home ? HOME_FOLDERS.map((folder) => join(home, folder)) : []),
    ...nvmVersions.map((version) => join(version, 'bin')),
    dirname(process.execPath),
    ...SYSTEM_FOLDERS,
  ];
  return [...new Set([...pathFolders(env), ...usual])];
}

export function locateAgent({ id, command }: AgentDefinition, { config }: Settings, folders: string[]): string | null {
  const path = config.agents[id]?.path ?? command;
  if (isAbsolute(path)) return isExecutable(path) ? path : null;
  return findExecutable(path, folders);
}

/** The binary that an npm launcher would start, or the executable itself. */
export function nativeExecutable({ native }: AgentDefinition, executable: string): string {
  const launcher = realpathSync.native(executable);
  const [modules, insidePackage] = launcher.split(`/${native?.package}/`);
  if (!native || !modules || !insidePackage) return executable;
  const platformPackage = `${native.package}-${process.platform}-${process.arch}`;
  const [before = '', after] = native.path.split('*');
  const packages = [join(modules, native.package, 'node_modules', platformPackage), join(modules, platformPackage)];
  const paths = packages.flatMap((folder) =>
    after ? entriesOf(join(folder, before)).map((entry) => entry + after) : join(folder, before),
  );
  return paths.find(isExecutable) ?? executable;
}
