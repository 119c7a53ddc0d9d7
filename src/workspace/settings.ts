import { join, resolve } from 'node:path';
import { SwitchError } from '../result/errors.ts';
import { runGit, userGitEnv } from './git.ts';
import { readOptional } from './paths.ts';
import type { Project } from './project.ts';

/** The user's git settings, read once and before an agent can change them. */
export interface Settings {
  config: Map<string, string>;
  /** Ignore rules and attributes that live outside the working tree, weakest first. */
  excludes: string;
  attributes: string;
}

export async function readSettings(project: Project, env: NodeJS.ProcessEnv): Promise<Settings> {
  const output = await runGit(['config', '--list', '--show-scope', '-z'], { cwd: project.root, env: userGitEnv(env) });
  const config = new Map<string, string>();
  let trusted = false;
  for (const [, scope, key = '', value = 'true'] of output.toString().matchAll(/(\w+)\0([^\n\0]*)(?:\n([^\0]*))?\0/g)) {
    config.set(key, value);
    trusted ||= scope === 'local';
  }
  // git leaves out the config of a repository whose ownership it finds dubious.
  if (project.git && !trusted) {
    throw new SwitchError(
      'NOT_A_REPOSITORY',
      `git does not accept the repository at ${project.root}`,
      `if another user owns it and you trust it: git config --global --add safe.directory ${project.root}`,
    );
  }
  const rules = (key: string, globalName: string, localName: string): string => {
    const configHome = env.XDG_CONFIG_HOME || (env.HOME && join(env.HOME, '.config'));
    const global =
      config.get(key)?.replace(/^~(?=\/)/, env.HOME ?? '~') ?? (configHome && join(configHome, 'git', globalName));
    const files = [global, project.git && join(project.git.commonDir, 'info', localName)];
    return files.map((file) => (file ? `${readOptional(resolve(project.root, file))}\n` : '')).join('');
  };
  return {
    config,
    excludes: rules('core.excludesfile', 'ignore', 'exclude'),
    attributes: rules('core.attributesfile', 'attributes', 'attributes'),
  };
}
