import { isUnspaced, lookUp, lookUpUnspaced, NO_SENSES, type Senses } from './lexicon.ts';

export interface Word extends Senses {
  /** As written, in lower case: what a reason quotes. */
  text: string;
  /** What the model sees: a stem, or a placeholder for a path, name or number. */
  term: string;
  /** "fixes" and "fixed" describe; only "fix" asks. */
  inflected: boolean;
}

// Explicit ranges, because Unicode property escapes take milliseconds to compile.
const TOKEN =
  /`[^`]{1,80}`|"[^"]{1,120}"|[@$]?[\wß-ɏа-ё]+(?:(?:[-'./]|:\/\/)[\wß-ɏа-ё]+)*|[ぁ-ヿ一-鿿]+|[가-힣]+(?: [가-힣]+)*|[,;:?，；：？、—(]/g;
const LONGEST_UNSPACED_TERM = 8;
const SUFFIX = /(?:e?s|ed|ing)$/;
const NAME = /[\d_./`"@$]/;
const TEST_NAME = /(?:^|[^a-z])(?:test|spec)s?(?:$|[^a-z])/;
const DOCUMENT_NAME = /\.(?:mdx?|rst)\b|docs\//;

export function readWords(sentence: string): Word[] {
  const tokens = sentence.toLowerCase().replaceAll('’', "'").match(TOKEN) ?? [];
  const words: Word[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as string;
    if (isUnspaced(token)) {
      segment(token, words);
      continue;
    }
    const pair = `${token}_${tokens[at + 1]}`;
    const triple = `${pair}_${tokens[at + 2]}`;
    if (lookUp(triple)) {
      words.push(readPhrase(triple));
      at += 2;
    } else if (lookUp(pair)) {
      words.push(readPhrase(pair));
      at += 1;
    } else {
      words.push(readWord(token));
    }
  }
  return words;
}

function toWord(text: string, term: string, senses = NO_SENSES, inflected = false): Word {
  const { action, topic, grammar, difficulty } = senses;
  return { text, term, action, topic, grammar, difficulty, inflected };
}

function readPhrase(term: string): Word {
  return toWord(term.replaceAll('_', ' '), term, isUnspaced(term) ? lookUpUnspaced(term) : lookUp(term));
}

// Chinese, Japanese and Korean: the longest known term at each place, else one character.
function segment(run: string, words: Word[]): void {
  const joined = run.replaceAll(' ', '_');
  for (let at = 0; at < joined.length; ) {
    let length = Math.min(LONGEST_UNSPACED_TERM, joined.length - at);
    while (length > 1 && !lookUpUnspaced(joined.slice(at, at + length))) length--;
    if (joined[at] !== '_') words.push(readPhrase(joined.slice(at, at + length)));
    at += length;
  }
}

function readWord(text: string): Word {
  if (NAME.test(text)) return text === 'e2e' ? readPhrase(text) : readName(text);
  const senses = lookUp(text);
  if (senses) return toWord(text, text, senses);
  const suffix = text.length > 3 ? SUFFIX.exec(text) : null;
  if (!suffix) return toWord(text, text);
  const stem = text.slice(0, suffix.index);
  const base = lookUp(`${stem}e`) ?? lookUp(stem);
  if (base && !base.grammar) return toWord(text, text, base, true);
  return toWord(text, text.endsWith('s') ? text.slice(0, -1) : text);
}

function readName(text: string): Word {
  if (text.startsWith('@')) return toWord(text, '<mention>', lookUp('please'));
  if (text.startsWith('"')) return toWord(text.slice(1, -1), '<quote>');
  if (TEST_NAME.test(text)) return toWord(text, '<test>', lookUp('tests'));
  if (DOCUMENT_NAME.test(text)) return toWord(text, '<document>', lookUp('docs'));
  return toWord(text, text.charAt(0) <= '9' && !text.startsWith('$') ? '<number>' : '<name>');
}
