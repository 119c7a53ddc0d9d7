import type { Document } from 'yaml';
import type { ErrorCode } from '../../generated/types.ts';
import { SwitchError } from '../result/errors.ts';
import { findName } from '../result/vocabulary.ts';
import { conform, memberSchema, type Problem, type Schema, type Shape } from './conform.ts';

type Yaml = typeof import('yaml');

export interface YamlFile {
  yaml: Yaml;
  document: Document;
  /** The file's data; as text wherever the schema wants text. Use `inPlace` unless the document is to be saved. */
  read(schema: Schema, inPlace?: boolean): unknown;
  /** An error that names the file and the problem's line. */
  fail(problem: Problem): SwitchError;
}

// The parser's own messages quote the source, which may hold a key.
const SYNTAX_PROBLEMS: Record<string, [problem: string, hint: string]> = {
  DUPLICATE_KEY: ['a key appears twice', 'remove one of them, or join their contents'],
  BAD_INDENT: ['the indentation is wrong, or a bracket is not closed', 'line it up with the keys beside it'],
  MISSING_CHAR: ['a quote, a colon or a comma is missing', 'write each entry as key: value, and close every quote'],
  BAD_DQ_ESCAPE: ['a backslash in double quotes is not an escape', 'put the value in single quotes'],
  MULTIPLE_DOCS: ['a second document starts', 'remove the --- line'],
};
const OTHER_SYNTAX: [string, string] = [
  'this is not valid YAML',
  'check the indentation, and quote a value that holds ": ", "{" or "#" or starts with a symbol',
];

// What pasting leaves behind. The parser reports these as something else, often a line away.
const PASTE_PROBLEMS: [pattern: RegExp, problem: string, hint: string][] = [
  [/^```/m, 'this is a Markdown code fence', 'remove the ``` lines'],
  [/^ *\t[ \t]*[^\s#]/m, 'a tab is used as indentation', 'indent with spaces'],
  [/^ *(?:- )?(?:[\w.-]+:)?[\u00a0\u3000]/m, 'this line has a no-break or wide space', 'type a plain space there'],
  [/^ *(?:- )?[\w.-]+\uff1a/m, 'this line has a full-width colon', 'type a plain colon and a space there'],
];

/** A misplaced key shows up as an unknown name or a wrong choice; only what reads as a word is quoted back. */
export function withoutSecrets({ message, path }: Problem): string {
  const word = message.startsWith('unknown key') ? path.at(-1) : /cannot be "(.*)"$/s.exec(message)?.[1];
  return !word || /^(.{1,10}|[a-z_. -]{1,32})$/i.test(word) ? message : message.replace(word, '…');
}

function offsetOf({ isMap, isSeq, isNode }: Yaml, root: unknown, path: string[]): number {
  let node = root;
  let offset = 0;
  for (const key of path) {
    const pair = isMap(node) ? node.items.find((item) => findName(String(item.key), [key])) : undefined;
    const start = isSeq(node) ? node.items[Number(key)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}

/** YAML reads 4.10 and 007 as numbers, which would change a model's name or a key. */
function keepSpelling(yaml: Yaml, node: unknown, schema: Schema | undefined): void {
  if (!schema) return;
  if (yaml.isSeq(node)) for (const item of node.items) keepSpelling(yaml, item, schema.items);
  else if (schema.items) keepSpelling(yaml, node, schema.items);
  else if (yaml.isMap(node)) {
    for (const pair of node.items) {
      const name = findName(String(pair.key), Object.keys(schema.properties ?? {})) ?? String(pair.key);
      // `{ budget_usd:2 }` is one key with no value. Dropped as an empty key, it would lift the cap in silence.
      if (pair.value === null && name.includes(':')) pair.value = new yaml.Scalar('');
      keepSpelling(yaml, pair.value, memberSchema(schema, name));
    }
  } else if (yaml.isScalar(node) && schema.type === 'string' && node.value !== null && typeof node.value !== 'string')
    node.value = node.source;
}

/** Checks the syntax only. */
export async function openYaml(text: string, name: string, code: ErrorCode = 'CONFIG_INVALID'): Promise<YamlFile> {
  const yaml = await import('yaml');
  const lineCounter = new yaml.LineCounter();
  const document = yaml.parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: 'error' });
  const failAt = (offset: number, message: string, hint: string): SwitchError =>
    new SwitchError(code, `${name}:${Math.max(1, lineCounter.linePos(offset).line)}: ${message}`, hint);
  const failOrPaste = (offset: number, message: string, hint: string): SwitchError => {
    const [pattern, ...cause] = PASTE_PROBLEMS.find(([each]) => each.test(text)) ?? [];
    return pattern ? failAt(text.search(pattern), ...(cause as [string, string])) : failAt(offset, message, hint);
  };
  const error = document.errors[0] ?? document.warnings.find((warning) => warning.code === 'TAG_RESOLVE_FAILED');
  if (error) throw failOrPaste(error.pos[0], ...(SYNTAX_PROBLEMS[error.code] ?? OTHER_SYNTAX));
  return {
    yaml,
    document,
    fail(problem) {
      // A line that lost its colon or its space reads as text where a map belongs.
      const fail = problem.message.includes('must be a map') ? failOrPaste : failAt;
      return fail(offsetOf(yaml, document.contents, problem.path), withoutSecrets(problem), problem.hint);
    },
    read(schema, inPlace) {
      const copy = inPlace ? document : document.clone();
      keepSpelling(yaml, copy.contents, schema);
      try {
        return copy.toJS() ?? {};
      } catch {
        let offset = 0;
        yaml.visit(document, {
          Alias(_, alias) {
            offset = alias.range?.[0] ?? 0;
            return alias.resolve(document) ? undefined : yaml.visit.BREAK;
          },
        });
        throw failAt(offset, 'an alias has no anchor, or expands too far', 'quote a value that starts with *');
      }
    },
  };
}

/** `check` finds what a schema cannot express. */
export async function parseYaml<Value>(
  shape: Shape<Value>,
  text: string,
  name: string,
  code: ErrorCode = 'CONFIG_INVALID',
  check?: (value: Value) => Problem | undefined,
): Promise<Value> {
  const file = await openYaml(text, name, code);
  const value = conform(shape, file.read(shape.schema, true), file.fail);
  const problem = check?.(value);
  if (problem) throw file.fail(problem);
  return value;
}
