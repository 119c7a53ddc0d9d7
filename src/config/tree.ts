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

/** A copy of `start` with each value set in turn. Its keys are own properties, so no name reaches a prototype. */
export function treeOf(entries: Entry[], start: unknown = {}): unknown {
  let tree = start;
  const branches = new Map<string, Entry[]>();
  for (const { path, value } of entries) {
    const [key, ...rest] = path;
    if (key === undefined) {
      tree = value;
      branches.clear();
    } else {
      if (!branches.has(key)) branches.set(key, []);
      branches.get(key)?.push({ path: rest, value });
    }
  }
  if (branches.size === 0) return tree;
  const members = [...branches].map(([key, branch]) => [key, treeOf(branch, valueAt(tree, [key]))]);
  return { ...(isRecord(tree) ? tree : {}), ...Object.fromEntries(members) };
}
