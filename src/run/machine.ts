import type { RunOptions, SandboxMode } from '../../generated/types.ts';
import { loadAgents } from '../catalog/agents.ts';
import { locateAgent, searchFolders } from '../catalog/installed-agents.ts';
import { type Caller, type Settings, settingsFor } from '../config/settings.ts';
import { credentialFor } from '../gateway/credentials.ts';
import type { Agent } from '../routing/target.ts';
import { detectSandbox, type Sandbox } from '../sandbox/detect.ts';

/** The facts that routing needs about this machine. */
export interface Machine {
  agents: Agent[];
  sandbox: Promise<Sandbox>;
}

export async function inspectMachine(
  settings: Settings,
  mode: SandboxMode = settings.config.sandbox.mode,
  detect = detectSandbox,
): Promise<Machine> {
  const sandbox = detect(mode, settings.env, settings.project.root);
  const folders = searchFolders(settings.env);
  const definitions = await loadAgents(settings);
  return {
    sandbox,
    agents: definitions.map((definition) => ({
      definition,
      executable: locateAgent(definition, settings, folders),
      credential: credentialFor(definition, settings),
    })),
  };
}

/** How a run learns of its settings and of the machine. */
export interface Survey {
  settings(options: RunOptions, caller: Caller): Promise<Settings>;
  machine(settings: Settings, mode?: SandboxMode): Promise<Machine>;
}

export const FRESH_SURVEY: Survey = { settings: settingsFor, machine: inspectMachine };

/** For many runs of one caller: each fact is looked up once, so all of them also follow the same config. */
export function rememberingSurvey(): Survey {
  const known = new Map<string, unknown>();
  function once<Value>(key: unknown[], find: () => Value): Value {
    const name = JSON.stringify(key);
    if (!known.has(name)) known.set(name, find());
    return known.get(name) as Value;
  }
  const detect: typeof detectSandbox = (mode, env, root) =>
    once(['sandbox', mode, root], () => detectSandbox(mode, env, root));
  const machines = new WeakMap<Settings, Map<SandboxMode | undefined, Promise<Machine>>>();
  return {
    settings: ({ cwd, config, project_ref, trust_project }, caller) =>
      once(['settings', cwd, config, project_ref, trust_project], () =>
        settingsFor({ cwd, config, project_ref, trust_project }, caller),
      ),
    machine(settings, mode) {
      const byMode = machines.get(settings) ?? new Map();
      const machine = byMode.get(mode) ?? inspectMachine(settings, mode, detect);
      machines.set(settings, byMode.set(mode, machine));
      return machine;
    },
  };
}
