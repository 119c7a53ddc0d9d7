import shape from '../../generated/shapes/memory.ts';
import type { MemoryProposal, RunResult } from '../../generated/types.ts';
import { isLong } from '../catalog/memory.ts';
import { paragraphs, prompt } from '../catalog/prompts.ts';
import type { Place } from '../config/settings.ts';
import { isSetAside } from '../history/conversation.ts';
import { listRuns } from '../history/listing.ts';
import { readRun } from '../history/stored-run.ts';
import { SwitchError } from '../result/errors.ts';
import type { Material } from '../workflows/material.ts';
import { turnOf } from './follow-up.ts';
import type { RunRequest } from './request.ts';

const RECENT_RUNS = 10;
const CHARACTERS_OF_A_TEXT = 1500;

export const proposalIn = ({ ok, data }: RunResult): MemoryProposal | null =>
  ok && shape.validate(data?.output) ? (data?.output as MemoryProposal) : null;

function recentRuns({ home, project }: Place): Material[] {
  const material: Material[] = [];
  for (const { id, run } of listRuns(home, { projectRoot: project.root, since: '30d' })) {
    // A proposal that the user declined, or a turn undone, must not come back as evidence.
    if (!run || isSetAside(run)) continue;
    const { request, answer, facts = [] } = turnOf(run);
    const parts = [`Task: ${request}`, `Answer: ${answer}`, ...facts].map((part) =>
      part.slice(0, CHARACTERS_OF_A_TEXT),
    );
    if (material.push({ name: `the earlier run ${id}`, text: paragraphs(...parts) }) === RECENT_RUNS) break;
  }
  return material;
}

/** A read-only run whose output is a proposal. */
export const proposalRequest = (place: Place, path: string, text: string, wish: string): RunRequest => ({
  task: prompt('memory-update', { path, request: wish && `The user asks for this, and nothing else:\n${wish}` }).trim(),
  capability: 'analyze',
  execution: ['single', 'in_place'],
  output_schema: { ...shape.schema },
  // A short memory reaches the agent whole, as in any run.
  material: [...(isLong(text) ? [{ name: `the whole of ${path}`, text }] : []), ...recentRuns(place)],
});

export function storedProposal({ home, project }: Place, id: string): RunResult {
  const { result, project_root: root } = readRun(home, id);
  if (root === project.root && proposalIn(result)) return result;
  throw new SwitchError(
    'USAGE',
    `run ${id} holds no memory proposal for ${project.root}`,
    'make one with: cli-switch memory update',
  );
}
