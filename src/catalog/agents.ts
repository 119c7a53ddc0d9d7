import builtIn from '../../generated/registry/agents.ts';
import type { AgentFile } from '../../generated/types.ts';
import type { Settings } from '../config/settings.ts';

export interface AgentDefinition extends AgentFile {
  name: string;
  command: string;
  /** The user's or the project's file that defines or patches it. */
  file?: string;
  protocols: NonNullable<AgentFile['protocols']>;
}

export async function loadAgents(_settings: Settings): Promise<AgentDefinition[]> {
  return Object.values(builtIn as Record<string, AgentDefinition>);
}
