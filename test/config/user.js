import { join } from 'node:path';
import { machineWith } from '../support/cli.js';

export const GLOBAL = '../home/.cli-switch/config.yaml';
export const PROJECT = '.cli-switch.yaml';

/** A machine with no agent and no relay, and nothing committed. Paths are relative to the repository. */
export function newUser(files = {}) {
  const { project, home, env, read, write, git, cli } = machineWith(undefined, { files: {}, agents: [], git: false });
  git('init', '-q');
  write(files);
  async function json(args, options) {
    const result = await cli([...args, '--json'], options);
    return { ...result, exitCode: result.code, printed: result.stdout + result.stderr };
  }
  return {
    ...{ root: project, env, read, git, text: cli, json },
    home: join(home, '.cli-switch'),
    path: (path) => join(project, path),
    write: (path, content) => write({ [path]: content }),
    show: (variables = {}, ...flags) => json(['config', 'show', ...flags], { env: variables }),
  };
}
