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
const BACKGROUND_WEIGHT = 0.6;

const stem = (word: string): string => word.replace(/(?<=[a-z]{3})(ing|ed|es|e|(?<!s)s)$/, '');

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);
}

function termsOfWord(word: string): string[] {
  return word
    .normalize('NFKC')
    .split(UNSPACED)
    .flatMap((part, at) => {
      if (at % 2 === 1) return pairsOf(part);
      if (!part || part.length > LONGEST_WORD) return [];
      return [...new Set([part, ...part.split(/(?<=[a-z])(?=[A-Z])/)])]
        .map((each) => each.toLowerCase())
        .filter((each) => !STOP_WORDS.has(each))
        .map(stem);
    });
}

/** Most words recur, so each is worked out once. */
function createTokenizer(): (text: string) => string[] {
  const known = new Map<string, string[]>();
  return (text) => {
    const terms: string[] = [];
    for (const word of text.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []) {
      const found = known.get(word) ?? termsOfWord(word);
      known.set(word, found);
      for (const term of found) terms.push(term);
    }
    return terms;
  };
}

/** The items that match a query, the best first. `weights` names the fields to search; `background` counts for less. */
export function search<Field extends string, Item extends Partial<Record<Field, string | string[]>>>(
  items: Item[],
  weights: Record<Field, number>,
  query: string,
  background = '',
): Item[] {
  const tokenize = createTokenizer();
  const termsOfQuery = (text: string): string[] => [...new Set(tokenize(text))].slice(0, QUERY_TERMS);
  const [main = '', other = ''] = [query, background].map((text) => text.slice(0, QUERY_CHARACTERS));
  // Building the index is most of the work, and it serves one search.
  const initials = new Set([main, other].flatMap(termsOfQuery).map((term) => term[0]));
  const index = new MiniSearch<number>({
    fields: Object.keys(weights),
    extractField: (at, field) => (field === 'id' ? at : String(items[at]?.[field as Field] ?? '')),
    tokenize,
    processTerm: (term) => initials.has(term[0]) && term,
  });
  index.addAll([...items.keys()]);
  const hitsFor = (text: string) =>
    index.search(text, {
      boost: weights,
      tokenize: termsOfQuery,
      prefix: (term) => term.length > 2 || UNSPACED.test(term),
      fuzzy: (term) => (term.length > 4 && !/\d/.test(term) ? 0.25 : false),
      maxFuzzy: 2,
    });
  const scores = new Map<number, number>();
  for (const [hits, weight] of [
    [hitsFor(main), 1],
    [hitsFor(other), BACKGROUND_WEIGHT],
  ] as const) {
    // Relative to the best hit, or the longer text would always outweigh the shorter.
    for (const { id, score } of hits) scores.set(id, (scores.get(id) ?? 0) + (weight * score) / (hits[0]?.score ?? 1));
  }
  return [...scores].sort(([, a], [, b]) => b - a).flatMap(([id]) => items[id] ?? []);
}
