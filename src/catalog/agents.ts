import builtIn from '../../generated/registry/agents.ts';
import type { AgentFile } from '../../generated/types.ts';
import type { Settings } from '../config/settings.ts';
import { yamlFolders } from './yaml-folders.ts';

export interface AgentDefinition extends AgentFile {
  id: string;
  name: string;
  command: string;
  /** The user's or the project's file that defines or patches it. */
  file?: string;
  protocols: NonNullable<AgentFile['protocols']>;
}

const FEATURES = ['image', 'web', 'mcp', 'effort', 'resume'] as const;

/** Unless its file lists its features, an agent has those that it has arguments for. */
const withFeatures = (agent: AgentDefinition): AgentDefinition => ({
  ...agent,
  features: agent.features ?? FEATURES.filter((feature) => agent.args?.[feature]),
});

/** The built-in agents, then the user's files, then the project's. A file that cannot be used is an error: it may be a patch. */
export async function loadAgents(settings: Settings): Promise<AgentDefinition[]> {
  const shipped = Object.values(builtIn as Record<string, AgentDefinition>);
  const folders = yamlFolders('agents', settings).filter((files) => files.length > 0);
  if (folders.length === 0) return shipped.map(withFeatures);
  const { applyAgentFiles } = await import('./agent-files.ts');
  return (await applyAgentFiles(shipped, folders.toReversed(), settings)).map(withFeatures);
}
