import type { AgentDefinition } from '../catalog/agents.ts';
import { SwitchError } from '../result/errors.ts';
import { suggest } from '../result/suggestion.ts';
import type { Adapter } from './adapter.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';

const ADAPTERS: Record<string, Adapter> = { 'claude-code': claudeCode, codex };

export function adapterFor({ id, adapter: name = '' }: AgentDefinition): Adapter {
  const adapter = ADAPTERS[name];
  if (!adapter)
    throw new SwitchError(
      'CONFIG_INVALID',
      `the agent ${id} names an unknown adapter "${name}"`,
      suggest(name, Object.keys(ADAPTERS)),
    );
  return adapter;
}
