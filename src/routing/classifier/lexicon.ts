import lexicon from '../../../registry/classifier/lexicon.json' with { type: 'json' };

/** What a term can mean. "test" is both an action and a topic; its place in the clause decides. */
export interface Senses {
  action?: string;
  topic?: string;
  grammar?: string;
  difficulty?: string;
}

let sensesByTerm: Map<string, Senses> | undefined;

/** The words of a phrase are joined by `_`. */
export function lookUp(term: string): Senses | undefined {
  sensesByTerm ??= indexLexicon();
  return sensesByTerm.get(term);
}

function indexLexicon(): Map<string, Senses> {
  const index = new Map<string, Senses>();
  const add = (kind: keyof Senses, concepts: Record<string, string[]>): void => {
    for (const [concept, lines] of Object.entries(concepts)) {
      for (const term of lines.join(' ').split(' ')) {
        index.set(term, { ...index.get(term), [kind]: concept });
      }
    }
  };
  add('action', lexicon.actions);
  add('topic', lexicon.topics);
  add('grammar', lexicon.grammar);
  add('difficulty', lexicon.difficulty);
  return index;
}
