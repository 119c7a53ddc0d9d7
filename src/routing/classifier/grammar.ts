import { isUnspaced } from './lexicon.ts';
import type { Word } from './words.ts';

export interface Parse {
  negated: boolean;
  /** The word that asks for something. A statement has none. */
  verb: Word | undefined;
  /** The topic that the verb is applied to: "tests" in "add tests for the docs page". */
  object: Word | undefined;
}

const QUESTION_ACTIONS = ['what', 'why', 'where', 'whether'];
const LONGEST_SUBJECT = 4;
const FIRST_HAN = '一';
const FIRST_HANGUL = '가';

export function parse(words: Word[]): Parse {
  const unspaced = words.filter((word) => isUnspaced(word.text));
  if (unspaced.length === 0) return parseVerbFirst(words);
  const isChinese = unspaced.every(({ text }) => text >= FIRST_HAN && text < FIRST_HANGUL);
  return isChinese ? parseChinese(words) : parseVerbLast(words);
}

function parseVerbFirst(words: Word[]): Parse {
  const start = words.findIndex((word) => !precedesVerb(word));
  const preamble = words.slice(0, Math.max(start, 0));
  const negated = preamble.some((word) => word.grammar === 'negator');
  const verb = findVerb(preamble, start === -1 ? [] : words.slice(start));
  return { negated, verb, object: verb && findObject(words.slice(words.indexOf(verb) + 1)) };
}

function findObject(words: Word[]): Word | undefined {
  const end = words.findIndex((word) => word.grammar === 'preposition');
  const phrase = end === -1 ? words : words.slice(0, end);
  return phrase.filter((word, at) => word.topic && !qualifies(word, phrase[at + 1])).at(-1);
}

// A "comment editor" is an editor, not a comment.
function qualifies(word: Word, next: Word | undefined): boolean {
  if (!next || next.grammar || next.term !== next.text || next.term === '?') return false;
  return !word.text.endsWith('s') && !word.term.startsWith('<') && !next.text.endsWith('ing');
}

function precedesVerb({ grammar, action, topic, text }: Word): boolean {
  return grammar === 'filler' || grammar === 'negator' || (text.endsWith('ly') && !action && !topic);
}

function findVerb(preamble: Word[], rest: Word[]): Word | undefined {
  const [lead, next] = rest;
  const [last, article] = preamble.slice(-2);
  // "do a security review"
  if (article && ['do', 'perform', 'conduct'].includes(last?.text ?? '')) {
    return rest.slice(0, LONGEST_SUBJECT).find((word) => word.action);
  }
  // "I need tests" wants a thing; "I need to test" names an action.
  const wish = preamble.find((word) => word.action === 'want');
  if (wish && (!lead?.action || lead.inflected || article?.text.startsWith('a'))) return wish;
  if (!lead?.action) return undefined;
  if (isQuestionWord(lead)) return lead;
  if (!lead.inflected) return isSubject(rest) ? undefined : lead;
  // "would you mind fixing" and "Runs the tests" ask; "fixing it crashes the app" does not.
  const asks = lead.text.endsWith('ing')
    ? preamble.length > 0
    : lead.text.endsWith('s') && next?.grammar === 'determiner';
  return asks ? lead : undefined;
}

// "Review pane is empty" opens with a noun.
function isSubject(words: Word[]): boolean {
  for (const word of words.slice(1, LONGEST_SUBJECT + 1)) {
    if (word.grammar === 'finite') return true;
    if (word.grammar || isQuestionWord(word)) return false;
  }
  return false;
}

// Japanese and Korean.
function parseVerbLast(words: Word[]): Parse {
  const actions = actionsIn(words);
  const verb = actions.find(isQuestionWord) ?? actions.at(-1);
  const before = verb ? words.slice(0, words.indexOf(verb)) : [];
  const negated = words.at(-1)?.grammar === 'trailingNegator';
  return { negated, verb, object: before.filter((word) => word.topic).at(-1) };
}

function parseChinese(words: Word[]): Parse {
  const [verb] = actionsIn(words);
  const negated = words.slice(0, verb ? words.indexOf(verb) : 0).some((word) => word.grammar === 'negator');
  return { negated, verb, object: words.filter((word) => word.topic && word !== verb).at(-1) };
}

// A word that may be a noun counts as the verb only where there is no other.
function actionsIn(words: Word[]): Word[] {
  const actions = words.filter((word) => word.action);
  const certain = actions.filter((word) => !word.topic && isUnspaced(word.text));
  return certain.length > 0 ? certain : actions;
}

function isQuestionWord({ action }: Word): boolean {
  return action !== undefined && QUESTION_ACTIONS.includes(action);
}
