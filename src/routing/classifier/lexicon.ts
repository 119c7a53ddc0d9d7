import lexicon from '../../../registry/classifier/lexicon.json' with { type: 'json' };

/** What a term can mean. "test" is both an action and a topic; its place in the clause decides. */
export interface Senses {
  action: string | undefined;
  topic: string | undefined;
  grammar: string | undefined;
  difficulty: string | undefined;
}

export const NO_SENSES: Senses = { action: undefined, topic: undefined, grammar: undefined, difficulty: undefined };

type Concepts = Record<string, string[]>;
type Section = Record<'actions' | 'topics' | 'grammar' | 'difficulty', Concepts>;

const FIRST_UNSPACED_LETTER = 'ぁ'.charCodeAt(0);
const LAST_UNSPACED_LETTER = '힣'.charCodeAt(0);

let spaced: Map<string, Senses> | undefined;
let unspaced: Map<string, Senses> | undefined;

/** Chinese, Japanese and Korean, where a term cannot be found by splitting at spaces. */
export function isUnspaced(text: string): boolean {
  const letter = text.charCodeAt(0);
  return letter >= FIRST_UNSPACED_LETTER && letter <= LAST_UNSPACED_LETTER;
}

/** The words of a phrase are joined by `_`. */
export function lookUp(term: string): Senses | undefined {
  spaced ??= indexSection(lexicon.spaced);
  return spaced.get(term);
}

export function lookUpUnspaced(term: string): Senses | undefined {
  unspaced ??= indexSection(lexicon.unspaced);
  return unspaced.get(term);
}

function indexSection(section: Section): Map<string, Senses> {
  const index = new Map<string, Senses>();
  const add = (kind: keyof Senses, concepts: Concepts): void => {
    for (const [concept, lines] of Object.entries(concepts)) {
      // Terms share one object where they can: this loop is on the start-up path.
      const senses = { ...NO_SENSES, [kind]: concept };
      const terms = lines.join(' ').split(' ');
      terms.forEach((term) => {
        const known = index.get(term);
        index.set(term, known ? { ...known, [kind]: concept } : senses);
      });
    }
  };
  add('action', section.actions);
  add('topic', section.topics);
  add('grammar', section.grammar);
  add('difficulty', section.difficulty);
  return index;
}
