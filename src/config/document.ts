import type { Node, Pair, YAMLMap } from 'yaml';
import type { YamlFile } from '../validation/yaml-file.ts';
import { spellingOf } from './key-path.ts';

type Member = Pair<Node, Node | null>;

/** Finds `API-Key` for api_key and `claude` for claude-code, so that an edit never adds a twin. */
function memberOf(map: YAMLMap, parent: string[], key: string): Member | undefined {
  const fold = (name: string): string => (parent.at(-1) === 'headers' ? name.toLowerCase() : name);
  return (map.items as Member[]).findLast((item) => fold(spellingOf(parent, String(item.key))) === fold(key));
}

const joined = (...comments: (string | null | undefined)[]): string | undefined =>
  comments.filter(Boolean).join('\n') || undefined;

/** A map of its own in place of an alias, an empty key or a wrong value. */
function mapIn({ yaml, document }: YamlFile, member: Member): YAMLMap {
  const old = member.value;
  if (yaml.isMap(old)) return old;
  const shared = yaml.isAlias(old) ? old.resolve(document) : undefined;
  const map = yaml.isMap(shared) ? (shared.clone() as YAMLMap) : new yaml.YAMLMap();
  member.value = Object.assign(map, { anchor: undefined, commentBefore: joined(old?.commentBefore, old?.comment) });
  return map;
}

/** Changes one value, and keeps the comments around it. */
export function setInDocument(file: YamlFile, path: string[], value: unknown): void {
  const { yaml, document } = file;
  const root = new yaml.Pair(null, document.contents) as unknown as Member;
  let member = root;
  for (const [depth, key] of path.entries()) {
    const map = mapIn(file, member);
    if (map.items.length === 0) map.flow = false;
    member = memberOf(map, path.slice(0, depth), key) ?? new yaml.Pair(document.createNode(key), null);
    if (!map.items.includes(member)) map.items.push(member);
  }
  const { comment, commentBefore, anchor } = member.value ?? {};
  member.value = Object.assign(document.createNode(value), { comment, commentBefore, anchor });
  document.contents = root.value;
}

/** Removes a key, and each map that this empties. Comment lines above them stay. */
export function deleteInDocument(file: YamlFile, path: string[]): boolean {
  const { yaml, document } = file;
  const remove = (map: YAMLMap, depth: number): boolean => {
    const member = memberOf(map, path.slice(0, depth), path[depth] ?? '');
    if (!member) return false;
    let inner: YAMLMap | undefined;
    if (depth < path.length - 1) {
      inner = yaml.isMap(member.value) || yaml.isAlias(member.value) ? mapIn(file, member) : undefined;
      if (!inner || !remove(inner, depth + 1)) return false;
      if (inner.items.length > 0) return true;
    }
    const index = map.items.indexOf(member);
    map.items.splice(index, 1);
    const kept = joined(member.key.commentBefore, inner?.commentBefore, inner?.comment);
    const next = (map.items[index] as Member | undefined)?.key;
    if (next) next.commentBefore = joined(kept, next.commentBefore);
    else map.comment = joined(kept, map.comment);
    return true;
  };
  return yaml.isMap(document.contents) && remove(document.contents, 0);
}

export function textOf({ yaml, document }: YamlFile): string {
  const { contents } = document;
  if (!yaml.isMap(contents) || contents.items.length > 0) return document.toString({ lineWidth: 0 });
  const comments = joined(document.commentBefore, contents.commentBefore, contents.comment, document.comment);
  return comments ? `${comments.replace(/^(?=.)/gm, '#').replace(/^# $/gm, '#')}\n` : '';
}
