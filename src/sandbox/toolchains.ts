import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

/** Variables that point at a toolchain, with the folder under HOME that each means when unset. None of these holds credentials. */
const ROOTS: Record<string, string | null> = {
  NVM_DIR: '.nvm',
  FNM_DIR: '.local/share/fnm',
  VOLTA_HOME: '.volta',
  PNPM_HOME: null,
  BUN_INSTALL: '.bun',
  PYENV_ROOT: '.pyenv',
  VIRTUAL_ENV: null,
  CONDA_PREFIX: null,
  UV_PYTHON_INSTALL_DIR: '.local/share/uv/python',
  RUSTUP_HOME: '.rustup',
  RBENV_ROOT: '.rbenv',
  ASDF_DIR: null,
  ASDF_DATA_DIR: '.asdf',
  MISE_DATA_DIR: '.local/share/mise',
  SDKMAN_DIR: '.sdkman',
  JAVA_HOME: null,
  GOROOT: null,
  DOTNET_ROOT: null,
  ANDROID_HOME: null,
  PLAYWRIGHT_BROWSERS_PATH: '.cache/ms-playwright',
};
// Where launchers in ~/.local/bin lead.
const TOOL_FOLDERS = ['.local/share/pipx/venvs', '.local/pipx/venvs', '.local/share/uv/tools'];
// Not the whole prefix: ~/.local and ~/.cargo also hold logins.
const BESIDE_BIN = ['lib', 'lib64', 'libexec', 'include', 'pyvenv.cfg'];

/** A fresh HOME would hide these, so they are named outright. */
export function toolchainVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  const entries = Object.entries(ROOTS).map(([name, usual]) => [
    name,
    env[name] || (usual && env.HOME && join(env.HOME, usual)),
  ]);
  return Object.fromEntries(entries.filter(([, folder]) => folder && existsSync(folder)));
}

function neededFor(pathFolder: string): string[] {
  if (basename(pathFolder) === '.bin') return [dirname(pathFolder)];
  return basename(pathFolder) === 'bin'
    ? [pathFolder, ...BESIDE_BIN.map((name) => join(dirname(pathFolder), name))]
    : [pathFolder];
}

/** What must stay readable for the programs on PATH to start. */
export function toolchainPaths(folders: string[], env: NodeJS.ProcessEnv): string[] {
  const tools = env.HOME ? TOOL_FOLDERS.map((folder) => join(env.HOME ?? '', folder)) : [];
  return [...Object.values(toolchainVariables(env)), ...tools, ...folders.flatMap(neededFor)];
}

/** Each link on the way to a file, as from ~/bin to ~/.local/bin to the release. */
function linksFrom(path: string): string[] {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return [];
  return [path, ...linksFrom(resolve(realpathSync.native(dirname(path)), readlinkSync(path)))];
}

/** An executable with the packages that it was installed among. */
export function installPaths(executable: string): string[] {
  const real = realpathSync.native(executable);
  const modules = real.indexOf('/node_modules/');
  // Shown without its folder, a link would become a plain file, and a script would miss the files beside it.
  return [
    dirname(executable),
    ...linksFrom(executable).map(dirname),
    executable,
    real,
    modules < 0 ? dirname(real) : `${real.slice(0, modules)}/node_modules`,
  ];
}
