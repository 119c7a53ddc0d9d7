import { closest, distance } from 'fastest-levenshtein';
import { fold } from './vocabulary.ts';

const LONGEST_NAME = 100;

export function nearest(typed: string, names: readonly string[]): string | undefined {
  if (names.length === 0 || typed.length > LONGEST_NAME) return undefined;
  const wanted = fold(typed);
  const folded = names.map(fold);
  const best = closest(wanted, folded);
  if (distance(wanted, best) <= Math.max(2, best.length / 3)) return names[folded.indexOf(best)];
  return wanted.length < 3 ? undefined : names.find((name) => fold(name).includes(wanted));
}

export function suggest(typed: string, names: readonly string[]): string {
  const name = nearest(typed, names);
  return name ? `did you mean ${name}?` : `use one of: ${names.join(', ')}`;
}
