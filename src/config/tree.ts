import { isRecord } from '../validation/conform.ts';

/** One setting. A list is one value. */
export interface Entry {
  path: string[];
  value: unknown;
}

export const dotted = (path: string[]): string => path.join('.');

export const entriesOf = (value: unknown, path: string[] = []): Entry[] =>
  isRecord(value)
    ? Object.entries(value).flatMap(([key, member]) => entriesOf(member, [...path, key]))
    : [{ path, value }];

export const valueAt = (tree: unknown, path: string[]): unknown =>
  path.reduce((parent, key) => (isRecord(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined), tree);

/** A copy with the value set. Computed keys are own properties, so no name reaches a prototype. */
export function withValue(tree: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  return { ...(isRecord(tree) ? tree : {}), [key]: withValue(valueAt(tree, [key]), rest, value) };
}

export const treeOf = (entries: Entry[], start: unknown = {}): unknown =>
  entries.reduce((tree, { path, value }) => withValue(tree, path, value), start);
