import { type Parse, parse } from './grammar.ts';
import { readWords, type Word } from './words.ts';

export interface Clause extends Parse {
  words: Word[];
  /** Which sentence it is in; the last one is also marked `closing`. */
  sentence: number;
  closing: boolean;
  question: boolean;
}

// A request is stated near the start or the end, so the middle of a long text is left unread.
const OPENING_CHARACTERS = 640;
const CLOSING_CHARACTERS = 160;
const SENTENCE_END = /\n|[.!] |[。！]|(?<=[?？])/;
const EDITING_ACTIONS = ['create', 'change', 'remove', 'fix', 'refactor', 'improve', 'document'];
const SEPARATORS = ',;:，；：、—(';

export function readClauses(prose: string): Clause[] {
  const sentences = excerpt(prose)
    .split(SENTENCE_END)
    .map(readWords)
    .filter((words) => words.length > 0);
  return sentences.flatMap((words, sentence) =>
    splitClauses(words).map((clause) => ({
      words: clause,
      sentence,
      closing: sentence === sentences.length - 1,
      question: '?？'.includes(words.at(-1)?.term ?? '.'),
      ...parse(clause),
    })),
  );
}

export function asksForEdit({ verb, object, negated }: Clause): boolean {
  // "Write a summary" asks for an answer.
  return !negated && object?.topic !== 'answer' && EDITING_ACTIONS.includes(verb?.action ?? '');
}

function excerpt(prose: string): string {
  if (prose.length <= OPENING_CHARACTERS + CLOSING_CHARACTERS) return prose;
  return `${prose.slice(0, OPENING_CHARACTERS)}\n${prose.slice(-CLOSING_CHARACTERS)}`;
}

function splitClauses(words: Word[]): Word[][] {
  let clause: Word[] = [];
  const clauses = [clause];
  for (const word of words) {
    const separates = word.grammar === 'joiner' || SEPARATORS.includes(word.term);
    if (separates || word.term === 'without') {
      clause = [];
      clauses.push(clause);
    }
    if (!separates) clause.push(word);
    if (word.grammar === 'trailingNegator') {
      clause = [];
      clauses.push(clause);
    }
  }
  return clauses.filter((each) => each.length > 0);
}
