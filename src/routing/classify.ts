import type { Capability, Difficulty } from '../result/vocabulary.ts';
import { type Ban, findBan } from './classifier/bans.ts';
import { asksForEdit, type Clause, readClauses } from './classifier/clauses.ts';
import { decide, EDITING } from './classifier/decision.ts';
import { estimateDifficulty } from './classifier/difficulty.ts';
import { extractFeatures } from './classifier/features.ts';
import { findEvidence, score, weightiestWords } from './classifier/model.ts';
import { readRequest } from './classifier/request.ts';

export interface Classification {
  capability: Capability;
  difficulty: Difficulty;
  /** The probability that `capability` is right. */
  confidence: number;
  reasons: string[];
}

const CHANCE = 0.11;

export function classify(task: string): Classification {
  const { lines, materials } = readRequest(task);
  const prose = lines.join('\n');
  const clauses = readClauses(prose);
  if (clauses.length === 0 && materials.size === 0) {
    return { capability: 'explain', difficulty: 'medium', confidence: CHANCE, reasons: ['no readable words'] };
  }
  const evidence = findEvidence(extractFeatures(clauses, materials));
  const ban = findBan(prose);
  const banned = ban !== undefined && forbidsEditing(ban, clauses);
  const { capability, probability } = decide(score(evidence), banned ? EDITING : []);
  const { difficulty, reason } = estimateDifficulty(clauses, capability);

  const words = weightiestWords(evidence, capability).map((word) => `"${word}"`);
  const reasons = [words.length > 0 ? `suggested by ${words.join(', ')}` : 'no word points elsewhere'];
  if (banned) reasons.push(`read-only: the task says "${ban.quote}"`);
  if (materials.size > 0) reasons.push(`read as pasted material: ${[...materials].join(', ')}`);
  if (reason) reasons.push(reason);
  return { capability, difficulty, confidence: Math.min(0.99, Math.round(probability * 100) / 100), reasons };
}

// "Don't touch the code, just add tests" bans one edit and asks for another.
function forbidsEditing(ban: Ban, clauses: Clause[]): boolean {
  return ban.covers === 'everything' || !clauses.some(asksForEdit);
}
