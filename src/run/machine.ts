import type { SandboxMode } from '../../generated/types.ts';
import { loadAgents } from '../catalog/agents.ts';
import { locateAgent, searchFolders } from '../catalog/installed-agents.ts';
import type { Settings } from '../config/settings.ts';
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
): Promise<Machine> {
  const sandbox = detectSandbox(mode, settings.env, settings.project.root);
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
