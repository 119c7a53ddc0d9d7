import MiniSearch from 'minisearch';

// These scripts put no space between words, or join particles to them, so they are matched by pairs of characters.
const UNSPACED = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]+)/u;
const STOP_WORDS = new Set(
  'a an and are as at be by can do for from how i in is it me my of on or our please that the this to we what why with you'.split(
    ' ',
  ),
);
const LONGEST_WORD = 40;
// A query may be a task with a whole log pasted in.
const QUERY_CHARACTERS = 4000;
const QUERY_TERMS = 200;

const stem = (word: string): string => word.replace(/(?<=[a-z]{3})(ing|ed|es|e|(?<!s)s)$/, '');

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);
}

function termsOf(text: string): string[] {
  return text
    .normalize('NFKC')
    .split(UNSPACED)
    .flatMap((part, at) => {
      if (at % 2 === 1) return pairsOf(part);
      return (part.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [])
        .filter((word) => word.length <= LONGEST_WORD)
        .flatMap((word) => [...new Set([word, ...word.split(/(?<=[a-z])(?=[A-Z])/)])])
        .map((word) => word.toLowerCase())
        .filter((word) => !STOP_WORDS.has(word))
        .map(stem);
    });
}

/** The items that match a query, the best first. `weights` names the fields to search. */
export function search<Field extends string, Item extends Partial<Record<Field, string | string[]>>>(
  items: Item[],
  weights: Record<Field, number>,
  query: string,
): Item[] {
  const index = new MiniSearch<number>({
    fields: Object.keys(weights),
    extractField: (at, field) => (field === 'id' ? at : String(items[at]?.[field as Field] ?? '')),
    tokenize: termsOf,
    processTerm: (term) => term,
  });
  index.addAll([...items.keys()]);
  const hits = index.search(query.slice(0, QUERY_CHARACTERS), {
    boost: weights,
    tokenize: (text) => [...new Set(termsOf(text))].slice(0, QUERY_TERMS),
    prefix: (term) => term.length > 2 || UNSPACED.test(term),
    fuzzy: (term) => (term.length > 4 && !/\d/.test(term) ? 0.25 : false),
    maxFuzzy: 2,
  });
  return hits.flatMap(({ id }) => items[id] ?? []);
}
