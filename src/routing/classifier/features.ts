import { asksForEdit, type Clause } from './clauses.ts';
import type { Material } from './request.ts';
import type { Word } from './words.ts';

export interface Feature {
  value: number;
  /** The word to credit when this feature weighs on the answer. */
  word: Word | undefined;
}

export type Features = Map<string, Feature>;

const LONG_TEXT_SENTENCES = 6;
const LEAST_PROMINENCE_OF_WORDS = 0.45;

export function extractFeatures(clauses: Clause[], materials: Set<Material>): Features {
  const features: Features = new Map();
  const isLong = (clauses.at(-1)?.sentence ?? 0) >= LONG_TEXT_SENTENCES;
  const asking = clauses.filter((clause) => clause.verb && !clause.negated);
  const opening = asking[0]?.verb?.action ?? 'none';

  put(features, 'bias', 1);
  if (isLong) put(features, 'long', 0.5);
  if (!asking.some((clause) => clause.sentence === 0)) put(features, 'opens with a statement', 0.7);
  if (asking.length === 0) put(features, 'asks nothing', 0.7);
  if (clauses.some((clause) => clause.question && (clause.sentence === 0 || clause.closing))) {
    put(features, 'question', 0.7);
    put(features, `question ${opening}`, 0.5);
  }
  if (asking.length > 0) put(features, `asks for an edit ${clauses.some(asksForEdit)} ${isLong}`, 0.8);
  for (const material of materials) {
    put(features, `material ${material}`, 0.5);
    put(features, `material ${material} ${opening}`, 0.5);
  }
  addScaled(features, wordFeatures(clauses), 2.2);
  addScaled(features, conceptFeatures(clauses, opening), 2);
  addScaled(features, requestFeatures(clauses, asking, isLong), 2.6);
  return features;
}

function wordFeatures(clauses: Clause[]): Features {
  const features: Features = new Map();
  for (const clause of clauses) {
    // Deep in a text single words are noise, and only its concepts and requests count.
    if (prominence(clause) < LEAST_PROMINENCE_OF_WORDS) continue;
    const value = prominence(clause) * 0.7;
    let previous = '^';
    for (const word of clause.words) {
      // A lone character is mostly a particle or an ending.
      put(features, `${clause.negated ? 'not' : '='} ${word.term}`, word.term.length > 1 ? value : value / 2, word);
      if (!clause.negated) put(features, `${previous}+${word.term}`, value, word);
      previous = word.term;
    }
  }
  return features;
}

// Concepts are shared between languages, so what is learnt in one carries over to the others.
function conceptFeatures(clauses: Clause[], opening: string): Features {
  const features: Features = new Map();
  for (const clause of clauses) {
    if (clause.negated) continue;
    const value = prominence(clause) * 0.8;
    for (const word of clause.words) {
      if (word.action && word !== clause.verb) put(features, `mentions ${word.action}`, value * 0.7, word);
      if (!word.topic) continue;
      // In "the test view flickers" the tests are only where the trouble is.
      put(features, `${opening === 'none' ? 'about' : 'topic'} ${word.topic}`, value, word);
      put(features, `topic ${word.topic} ${clause.verb?.action ?? `after ${opening}`}`, value, word);
    }
  }
  return features;
}

function requestFeatures(clauses: Clause[], asking: Clause[], isLong: boolean): Features {
  const features: Features = new Map();
  // In "read the log and fix it" the edit is the point. A long prompt lists edits it only suggests.
  const main =
    asking.find((clause) => asksForEdit(clause) && (!isLong || clause.sentence === asking[0]?.sentence)) ?? asking[0];
  for (const clause of clauses) {
    const { verb, object } = clause;
    if (!verb) continue;
    if (clause.negated) {
      put(features, `forbids ${verb.action}`, 0.6, verb);
      continue;
    }
    const value = isLong ? prominence(clause) : Math.max(prominence(clause), 0.8);
    const deed = `${verb.action} ${object?.topic ?? 'it'}`;
    put(features, `asks ${verb.action}`, value, verb);
    put(features, `asks ${deed}`, value, object ?? verb);
    put(features, `verb ${verb.term}`, value * 0.7, verb);
    if (clause === main) {
      put(features, `main ${verb.action}`, value * 1.2, verb);
      put(features, `main ${deed}`, value * 1.2, object ?? verb);
      if (object) put(features, `object ${object.topic} ${asksForEdit(clause)}`, value, object);
    } else if (!isLong) {
      put(features, `${main?.verb?.action} with ${verb.action}`, value * 0.7, verb);
    }
  }
  return features;
}

function prominence({ sentence, closing }: Clause): number {
  return Math.max(1 / (1 + 0.35 * sentence), closing ? 0.55 : 0.25);
}

function put(features: Features, name: string, value: number, word?: Word): void {
  if (value > (features.get(name)?.value ?? 0)) features.set(name, { value, word });
}

// Bounding each group's length keeps a long text from outvoting its own first sentence.
function addScaled(features: Features, group: Features, maxLength: number): void {
  let squares = 0;
  group.forEach(({ value }) => {
    squares += value * value;
  });
  const scale = Math.min(1, maxLength / Math.sqrt(squares));
  group.forEach((feature, name) => {
    feature.value *= scale;
    features.set(name, feature);
  });
}
