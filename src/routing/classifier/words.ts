import { lookUp, type Senses } from './lexicon.ts';

export interface Word extends Senses {
  /** As written, in lower case: what a reason quotes. */
  text: string;
  /** What the model sees: a stem, or a placeholder for a path, name or number. */
  term: string;
  /** "fixes" and "fixed" describe; only "fix" asks. */
  inflected?: boolean;
}

// Explicit ranges, because Unicode property escapes take milliseconds to compile.
const TOKEN =
  /`[^`]{1,80}`|"[^"]{1,120}"|[@$]?[\wß-ɏа-ё]+(?:(?:[-'./]|:\/\/)[\wß-ɏа-ё]+)*|[ぁ-ヿ一-鿿]+|[가-힣]+(?: [가-힣]+)*|[,;:?，；：？、—(]/g;
const FIRST_UNSPACED_LETTER = 'ぁ';
const LAST_UNSPACED_LETTER = '힣';
const LONGEST_UNSPACED_TERM = 8;
const SUFFIXES = ['s', 'es', 'd', 'ed', 'ing'];

export function isUnspaced(text: string): boolean {
  const letter = text.charAt(0);
  return letter >= FIRST_UNSPACED_LETTER && letter <= LAST_UNSPACED_LETTER;
}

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
    const length = lookUp(triple) ? 3 : lookUp(pair) ? 2 : 1;
    if (length === 1) words.push(readWord(token));
    else words.push(readPhrase(length === 3 ? triple : pair));
    at += length - 1;
  }
  return words;
}

function readPhrase(term: string): Word {
  return { text: term.replaceAll('_', ' '), term, ...lookUp(term) };
}

// Chinese, Japanese and Korean: the longest known term at each place, else one character.
function segment(run: string, words: Word[]): void {
  const joined = run.replaceAll(' ', '_');
  for (let at = 0; at < joined.length; ) {
    let length = Math.min(LONGEST_UNSPACED_TERM, joined.length - at);
    while (length > 1 && !lookUp(joined.slice(at, at + length))) length--;
    if (joined[at] !== '_') words.push(readPhrase(joined.slice(at, at + length)));
    at += length;
  }
}

function readWord(text: string): Word {
  const senses = lookUp(text);
  if (senses) return { text, term: text, ...senses };
  if (/[\d_./`"@$]/.test(text)) return readName(text);
  for (const suffix of SUFFIXES) {
    if (!text.endsWith(suffix) || text.length < suffix.length + 3) continue;
    const stem = text.slice(0, -suffix.length);
    const base = lookUp(stem) ?? (suffix === 'ing' ? lookUp(`${stem}e`) : undefined);
    if (base && !base.grammar) return { text, term: text, ...base, inflected: true };
  }
  return { text, term: text.length > 3 && text.endsWith('s') ? text.slice(0, -1) : text };
}

function readName(text: string): Word {
  if (text.startsWith('@')) return { text, term: '<mention>', grammar: 'filler' };
  if (text.startsWith('"')) return { text: text.slice(1, -1), term: '<quote>' };
  if (/^v?\d/.test(text)) return { text, term: '<number>' };
  if (/(?:^|[^a-z]|py|vi)(?:test|spec)s?(?:$|[^a-z])/.test(text)) return { text, term: '<test>', topic: 'tests' };
  if (/\.(?:mdx?|rst)\b|docs\//.test(text)) return { text, term: '<document>', topic: 'docs' };
  return { text, term: '<name>' };
}
