import { isUnspaced, readWords, type Word } from './words.ts';

export interface Clause {
  words: Word[];
  /** Which sentence it is in; the last one is also marked `closing`. */
  sentence: number;
  closing: boolean;
  negated: boolean;
  /** The word that asks for something, and the topic it is applied to. */
  verb: Word | undefined;
  object: Word | undefined;
}

// A request is stated near the start or the end, so the middle of a long text is left unread.
const OPENING_CHARACTERS = 1100;
const CLOSING_CHARACTERS = 240;
const SENTENCE_END = /\n|[.!] |[。！]|(?<=[?？])/;
const VERB_LAST_SCRIPT = /[ぁ-ヿ가-힣]/;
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
      ...parse(clause),
    })),
  );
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

type Parse = Pick<Clause, 'negated' | 'verb' | 'object'>;

function parse(words: Word[]): Parse {
  if (!words.some((word) => isUnspaced(word.text))) return parseVerbFirst(words);
  return words.some((word) => VERB_LAST_SCRIPT.test(word.text)) ? parseVerbLast(words) : parseChinese(words);
}

function parseVerbFirst(words: Word[]): Parse {
  const start = words.findIndex((word) => word.grammar !== 'filler' && word.grammar !== 'negator');
  const negated = words.slice(0, Math.max(start, 0)).some((word) => word.grammar === 'negator');
  const lead = words[start];
  // "would you mind fixing" asks; "fixing it crashes the app" does not.
  const asks = lead?.action && (!lead.inflected || (start > 0 && lead.text.endsWith('ing')));
  if (!asks) return { negated, verb: undefined, object: undefined };
  let object: Word | undefined;
  for (const word of words.slice(start + 1)) {
    if (word.grammar === 'preposition') break;
    if (word.topic) object = word;
  }
  return { negated, verb: lead, object };
}

function parseVerbLast(words: Word[]): Parse {
  const verb = actionsIn(words).at(-1);
  const before = verb ? words.slice(0, words.indexOf(verb)) : [];
  const negated = words.at(-1)?.grammar === 'trailingNegator';
  return { negated, verb, object: before.filter((word) => word.topic).at(-1) };
}

function parseChinese(words: Word[]): Parse {
  const [verb] = actionsIn(words);
  const at = verb ? words.indexOf(verb) : 0;
  const negated = words.slice(0, at).some((word) => word.grammar === 'negator');
  return { negated, verb, object: words.filter((word) => word.topic && word !== verb).at(-1) };
}

// A word that may be a noun counts as the verb only where there is no other.
function actionsIn(words: Word[]): Word[] {
  const actions = words.filter((word) => word.action);
  const certain = actions.filter((word) => !word.topic && isUnspaced(word.text));
  return certain.length > 0 ? certain : actions;
}
