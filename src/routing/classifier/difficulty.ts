import type { Capability, Difficulty } from '../../result/vocabulary.ts';
import type { Clause } from './clauses.ts';

export interface Estimate {
  difficulty: Difficulty;
  reason?: string;
}

const MOST_WORDS_WHEN_EASY = 30;

export function estimateDifficulty(clauses: Clause[], capability: Capability): Estimate {
  const asked = clauses.filter((clause) => !clause.negated);
  const words = asked.flatMap((clause) => clause.words);
  const easy = words.length <= MOST_WORDS_WHEN_EASY && words.find((word) => word.difficulty === 'easy');
  const hard = words.find((word) => word.difficulty === 'hard');
  const security = capability === 'review_code' && words.find((word) => word.topic === 'security');

  // "Fix the typo in the migration guide": the cue that comes first names the work.
  if (easy && (!hard || words.indexOf(easy) < words.indexOf(hard))) {
    return { difficulty: 'easy', reason: `easy: "${easy.text}" in a short request` };
  }
  const cue = hard || security;
  if (cue && capability !== 'run_tests') return { difficulty: 'hard', reason: `hard: it involves "${cue.text}"` };
  if (capability === 'run_tests') return { difficulty: 'easy', reason: 'easy: it only runs checks' };
  return { difficulty: 'medium' };
}
