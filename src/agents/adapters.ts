import type { AgentDefinition } from '../catalog/agents.ts';
import type { Adapter, OutputReader } from './adapter.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { declaredLaunch } from './declared-launch.ts';
import { createJsonReader, createTextReader, withFailurePattern } from './declared-output.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';

const ADAPTERS: Record<NonNullable<AgentDefinition['adapter']>, Adapter> = {
  'claude-code': claudeCode,
  codex,
  gemini,
  opencode,
};

function createReader({ adapter, output = {} }: AgentDefinition): OutputReader {
  const format = output.format ?? (output.answer ? 'json' : (adapter ?? 'text'));
  if (format === 'text') return createTextReader();
  return format === 'json' ? createJsonReader(output) : ADAPTERS[format].createReader();
}

/** The agent's built-in adapter, if it has one, with what its files declare on top. */
export function adapterFor(definition: AgentDefinition): Adapter {
  const builtIn = definition.adapter && ADAPTERS[definition.adapter];
  return {
    launch: (request) => declaredLaunch(definition, request, builtIn?.launch(request)),
    createReader: () => withFailurePattern(createReader(definition), definition.output?.failure_pattern),
    reinstruct: builtIn?.reinstruct,
    transcriptDirs: definition.transcript ?? builtIn?.transcriptDirs ?? [],
    resumesAnywhere: builtIn?.resumesAnywhere ?? false,
  };
}
