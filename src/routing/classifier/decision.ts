import type { Capability } from '../../result/vocabulary.ts';

export const EDITING: Capability[] = ['write_code', 'fix_error', 'refactor', 'write_tests', 'write_docs'];
const READ_ONLY: Capability[] = ['review_code', 'explain', 'analyze', 'run_tests'];

/** The order of the model's columns. */
export const CAPABILITY_ORDER = [...EDITING, ...READ_ONLY];

export interface Choice {
  capability: Capability;
  probability: number;
}

export function softmax(scores: number[]): number[] {
  const highest = Math.max(...scores);
  const odds = scores.map((each) => Math.exp(each - highest));
  const total = odds.reduce((sum, each) => sum + each);
  return odds.map((each) => each / total);
}

/** Access is settled first: a doubt between two ways to edit must not make a task read-only. */
export function decide(scores: number[], barred: Capability[] = []): Choice {
  const allowed = CAPABILITY_ORDER.map((name, at) => (barred.includes(name) ? -Infinity : (scores[at] as number)));
  const choices = softmax(allowed).map((probability, at) => ({
    capability: CAPABILITY_ORDER[at] as Capability,
    probability,
  }));
  const editing = choices.slice(0, EDITING.length);
  const edits = editing.reduce((sum, choice) => sum + choice.probability, 0) > 0.5;
  const side = edits ? editing : choices.slice(EDITING.length);
  return side.reduce((best, choice) => (choice.probability > best.probability ? choice : best));
}
