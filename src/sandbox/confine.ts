import { existsSync, realpathSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { delimiter } from 'node:path';
import { isInside } from '../process/executables.ts';
import type { Program } from '../process/supervise.ts';
import { bubblewrapArgs } from './bubblewrap.ts';
import { CA_VARIABLES } from './child-env.ts';
import type { Confinement } from './confinement.ts';
import type { Sandbox } from './detect.ts';
import { seatbeltProfile } from './seatbelt.ts';
import { installPaths, toolchainPaths } from './toolchains.ts';

// They hold other programs' files and sockets, the container engine's among them.
const SHARED_FOLDERS = ['/tmp', '/var/tmp', '/run'];
// CI runners keep tokens there, and files that later steps obey.
const PRIVATE_FOLDER_VARIABLES = ['HOME', 'TMPDIR', 'XDG_CONFIG_HOME', 'XDG_RUNTIME_DIR', 'RUNNER_TEMP'];

const existing = (paths: (string | undefined)[]): string[] =>
  [...new Set(paths)].filter((path): path is string => Boolean(path && existsSync(path)));

const withTargets = (paths: (string | undefined)[]): string[] =>
  existing(paths).flatMap((path) => [path, realpathSync.native(path)]);

function accountHome(): string | undefined {
  try {
    return userInfo().homedir;
  } catch {
    // A container may run under a uid that has no account.
    return undefined;
  }
}

/** Wraps a program in the OS sandbox. The real HOME is hidden, and the toolchains that it needs are shown again. */
export function confine(
  program: Program,
  sandbox: Sandbox,
  wanted: Confinement,
  parentEnv: NodeJS.ProcessEnv,
): Program {
  if (sandbox.kind === 'none') return program;
  const secretFolders = [
    ...SHARED_FOLDERS,
    tmpdir(),
    accountHome(),
    ...PRIVATE_FOLDER_VARIABLES.map((name) => parentEnv[name]),
    ...wanted.hidden,
  ];
  // System accounts have homes such as / and /bin.
  const hidden = [...new Set(existing(secretFolders).map((path) => realpathSync.native(path)))].filter(
    (path) => !/^\/(usr(\/s?bin)?|s?bin|dev.*|)$/.test(path),
  );
  const tools = [
    ...toolchainPaths((program.env.PATH ?? '').split(delimiter), parentEnv),
    ...installPaths(program.command),
    ...CA_VARIABLES.map((name) => program.env[name]),
    ...existing(['/etc/resolv.conf']).map((path) => realpathSync.native(path)),
  ];
  const isHidden = (path: string): boolean => hidden.some((folder) => isInside(path, folder));
  const inWorkspace = (path: string): boolean =>
    [...wanted.writable, ...wanted.readable].some((folder) => isInside(path, folder));
  // A tool's link may lead into a hidden folder, but one in the workspace is the repository's to aim.
  const shown = withTargets(tools.filter((path) => path && !inWorkspace(path)));
  const readable = [
    ...shown.filter((path) => !inWorkspace(path) && !hidden.includes(realpathSync.native(path))),
    ...withTargets(wanted.readable),
  ].filter(isHidden);
  const confinement = { ...wanted, hidden, readable: [...new Set(readable)] };
  const prefix =
    sandbox.kind === 'bubblewrap' ? bubblewrapArgs(confinement, program.cwd) : ['-p', seatbeltProfile(confinement)];
  return {
    ...program,
    command: sandbox.path,
    args: [...prefix, program.command, ...program.args],
    namespaced: sandbox.kind === 'bubblewrap',
  };
}
