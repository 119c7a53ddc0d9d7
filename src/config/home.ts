import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

function userHome(env: NodeJS.ProcessEnv): string {
  try {
    return env.HOME || env.USERPROFILE || process.getBuiltinModule('node:os').userInfo().homedir;
  } catch {
    // A container's user may have no entry in the password file.
    return '/';
  }
}

export const resolvePath = (path: string, base: string, env: NodeJS.ProcessEnv): string =>
  resolve(
    base,
    path.replace(/^~(?=\/|$)/, () => userHome(env)),
  );

export const homeOf = (env: NodeJS.ProcessEnv, cwd: string): string =>
  resolvePath(env.CLI_SWITCH_HOME?.trim() || '~/.cli-switch', cwd, env);

export const globalFile = (home: string): string => join(home, 'config.yaml');

/** Makes each missing folder private, and invisible to a repository around it. */
export function makePrivateFolder(home: string, name = ''): string {
  for (const folder of new Set([home, join(home, name)])) {
    if (mkdirSync(folder, { recursive: true, mode: 0o700 }))
      writeFileSync(join(folder, '.gitignore'), '*\n', { mode: 0o600 });
  }
  return join(home, name);
}
