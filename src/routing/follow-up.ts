import type { Capability, Route } from '../../generated/types.ts';
import { findBan } from './classifier/bans.ts';
import { readClauses } from './classifier/clauses.ts';
import { EDITING } from './classifier/decision.ts';
import { type Classification, classify } from './classify.ts';

export type TaskKind = Pick<Route, 'capability' | 'difficulty'>;

// A longer message says for itself what it wants.
const LONGEST_ELLIPSIS = 160;
const SURE = 0.85;
const LEAD_IN = /^(?:(?:yes|yeah|yep|ok|okay|sure|good|great|thanks|now|then|please|just|can you|let's)\b[\s,.!]*)+/;
const GO_AHEAD =
  /^(?:go ahead(?: and do (?:it|that))?|go for it|do (?:it|that|so|this)|proceed|make it so)(?:[\s,]+(?:now|please|then))*[\s.!?]*$/;
const REPEAT =
  /^(?:(?:do )?(?:the )?same\b|do (?:it|that) (?:again|for|in|to|with)\b|(?:try )?again\b|continue\b|keep going\b|go on\b|and \S+$|make it (?:shorter|longer|simpler|clearer)\b|继续|続けて|계속)/;
const ALSO = /\b(?:too|as well)[\s.!?]*$/;
const NO_REQUEST = /^(?:(?:no|nope|stop|never mind|leave it|don't(?: do (?:it|that))?|thanks|thank you)\b[\s,.!]*)+$/;

/** What a message means when only the turn before gives it a meaning; null when it stands on its own. */
function meaningOf(text: string, guess: Classification, before: Capability): [Capability, string] | null {
  const edited = EDITING.includes(before);
  const judged = before === 'review_code' || before === 'run_tests';
  const request = text.replace(LEAD_IN, '');
  if (NO_REQUEST.test(text)) return ['explain', 'the follow-up asks for no work'];
  if (GO_AHEAD.test(request))
    return [edited ? before : judged ? 'fix_error' : 'write_code', 'the follow-up says to go ahead'];
  const clauses = readClauses(request);
  const asks = (from: number): boolean => clauses.slice(from).some(({ verb, negated }) => verb && !negated);
  const sameSide = EDITING.includes(guess.capability) === edited;
  // In "do the same for b.js and fix what you find", the second half decides.
  const repeats = REPEAT.test(request) ? sameSide || !asks(1) : ALSO.test(request) && !asks(0);
  if (repeats) return [before, 'the follow-up repeats the turn before'];
  if (asks(0) || guess.confidence >= SURE) return null;
  return [judged ? 'explain' : before, 'the follow-up names no new kind of work'];
}

/** Like `classify`, for a message that follows a turn of the given kind. */
export function classifyFollowUp(task: string, before: TaskKind | undefined): Classification {
  const guess = classify(task);
  if (!before || task.length > LONGEST_ELLIPSIS) return guess;
  const text = task.trim().toLowerCase().replaceAll('’', "'");
  const [capability, reason = ''] = meaningOf(text, guess, before.capability) ?? [];
  if (!capability || (EDITING.includes(capability) && findBan(text))) return guess;
  // The work is as hard as it was, however few words ask for it.
  return { capability, difficulty: before.difficulty, confidence: guess.confidence, reasons: [reason] };
}

/** The kind of the last of some requests that were routed elsewhere. */
export const kindAfter = (requests: string[]): TaskKind | undefined =>
  requests.slice(-5).reduce<TaskKind | undefined>((before, request) => classifyFollowUp(request, before), undefined);
