import { delimiter, dirname, isAbsolute } from 'node:path';
import { isInside, pathFolders } from '../process/executables.ts';
import { toolchainVariables } from './toolchains.ts';

export const CA_VARIABLES = [
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'GIT_SSL_CAINFO',
  'PIP_CERT',
  'CARGO_HTTP_CAINFO',
];
const DEPTH_VARIABLE = 'CLI_SWITCH_DEPTH';
/** No skill or agent file may set these: the private HOME and the bound on nesting depend on them. */
export const RESERVED_VARIABLES = ['HOME', 'TMPDIR', DEPTH_VARIABLE];
const ALLOWED =
  /^(LANG|LANGUAGE|LC_[A-Z]+|TZ|USER|LOGNAME|CI|(HTTPS?|ALL)_PROXY|(https?|all)_proxy|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)|PYENV_VERSION|RBENV_VERSION|RUSTUP_TOOLCHAIN|GOFLAGS|GOTOOLCHAIN|LD_LIBRARY_PATH|PKG_CONFIG_PATH|DEVELOPER_DIR|SDKROOT)$/;
const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin'];

export interface ChildPlace {
  home: string;
  tmp: string;
  projectRoot: string;
  workspaceRoot: string;
}

/** How many cli-switch runs this process is inside. */
export const nestingDepth = (env: NodeJS.ProcessEnv): number => Number(env[DEPTH_VARIABLE]) || 0;

/** The whole environment of an agent or a command: an allowlist, plus the variables named in `passed`. */
export function childEnv(
  parent: NodeJS.ProcessEnv,
  passed: string[],
  { home, tmp, projectRoot, workspaceRoot }: ChildPlace,
): Record<string, string> {
  const kept = Object.entries(parent).filter(
    ([name, value]) => value && (ALLOWED.test(name) || CA_VARIABLES.includes(name) || passed.includes(name)),
  );
  // A project's own tools must be the workspace's copies, or tests would run the original code.
  const moved = (path: string): string =>
    isAbsolute(path) && isInside(path, projectRoot) ? workspaceRoot + path.slice(projectRoot.length) : path;
  const noProxy = [parent.no_proxy || parent.NO_PROXY, '127.0.0.1,localhost,::1'].filter(Boolean).join(',');
  return {
    ...(Object.fromEntries(kept) as Record<string, string>),
    ...Object.fromEntries(Object.entries(toolchainVariables(parent)).map(([name, folder]) => [name, moved(folder)])),
    // Agents that are scripts need Node even under cron's bare PATH.
    PATH: [...new Set([...pathFolders(parent).map(moved), dirname(process.execPath), ...SYSTEM_PATH])].join(delimiter),
    HOME: home,
    TMPDIR: tmp,
    NO_PROXY: noProxy,
    no_proxy: noProxy,
    NO_COLOR: '1',
    TERM: 'dumb',
    GIT_TERMINAL_PROMPT: '0',
    [DEPTH_VARIABLE]: String(nestingDepth(parent) + 1),
  };
}
