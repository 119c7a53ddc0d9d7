import { concealEnv } from '../config/concealment.ts';
import type { Settings } from '../config/settings.ts';
import { childEnv } from '../sandbox/child-env.ts';

const sorted = (entries: [string, string][]): Record<string, string> =>
  Object.fromEntries(entries.sort(([one], [other]) => one.localeCompare(other)));

/** Where the settings come from, and what becomes of each variable on its way to an agent or a test command. */
export function describeEnvironment({ env, config, project, home, files, sources }: Settings) {
  const { pass_env: passed } = config.sandbox;
  const place = { home: '<step>/home', tmp: '<step>/tmp', projectRoot: project.root, workspaceRoot: project.root };
  const child = childEnv(env, passed, place);
  const shown = Object.entries(concealEnv(child, passed));
  const isInherited = ([name]: [string, string]): boolean => child[name] === env[name];
  const setupOnly = config.execution.setup_env.filter((name) => env[name] && !(name in child));
  return {
    home,
    project: project.root,
    files,
    sources: sorted(Object.entries(sources).filter(([, source]) => source !== 'default')),
    child: {
      passed: sorted(shown.filter(isInherited)),
      set: sorted(shown.filter((entry) => !isInherited(entry))),
      setup_only: setupOnly,
      dropped: Object.keys(env)
        .filter((name) => !(name in child) && !setupOnly.includes(name))
        .sort(),
      unset: [...new Set([...passed, ...config.execution.setup_env])].filter((name) => !env[name]),
    },
  };
}
