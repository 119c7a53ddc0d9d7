import shape from '../../generated/shapes/config.ts';
import { SwitchError } from '../result/errors.ts';
import { nearest, suggest } from '../result/suggestion.ts';
import { findName } from '../result/vocabulary.ts';
import { memberSchema, type Schema } from '../validation/conform.ts';
import { withoutSecrets } from '../validation/yaml-file.ts';
import { agentId } from './config-file.ts';
import { dotted } from './tree.ts';

export const schemaAt = (path: string[]): Schema | undefined =>
  path.reduce<Schema | undefined>(memberSchema, shape.schema);

const keysOf = (schema: Schema | undefined): string[] => Object.keys(schema?.properties ?? {});

const pathsBelow = (path: string[]): string[][] =>
  keysOf(schemaAt(path)).flatMap((key) => [[...path, key], ...pathsBelow([...path, key])]);

/** The one spelling of a key under `parent`. */
export function spellingOf(parent: string[], typed: string): string {
  if (dotted(parent) === 'agents') return agentId(typed);
  return findName(typed, keysOf(schemaAt(parent))) ?? typed;
}

function unknownKey(parent: string[], typed: string): SwitchError {
  const path = [...parent, typed];
  const message = withoutSecrets({ path, message: `unknown key ${dotted(path)}`, hint: '' });
  const known = keysOf(schemaAt(parent));
  if (known.length === 0) return new SwitchError('USAGE', message, `${dotted(parent)} is set as a whole`);
  const elsewhere = pathsBelow([]).find((other) => findName(typed, other.slice(-1)));
  const near = nearest(typed, known);
  const meant = near ? [...parent, near] : elsewhere;
  return new SwitchError('USAGE', message, meant ? `did you mean ${dotted(meant)}?` : suggest(typed, known));
}

/** Splits a dot path by the schema, since the name of a model or a server may hold dots. */
export function parseKey(key: string, { allowUnknown = false } = {}): string[] {
  const words = key.trim().split('.');
  if (words.includes('')) throw new SwitchError('USAGE', 'the key has an empty part', 'write it like gateway.base_url');
  const path: string[] = [];
  while (words.length > 0) {
    const member = schemaAt(path)?.additionalProperties;
    const end =
      typeof member === 'object' ? words.findIndex((word, index) => index > 0 && findName(word, keysOf(member))) : 1;
    const name = spellingOf(path, words.splice(0, end < 0 ? words.length : end).join('.'));
    if (!allowUnknown && (schemaAt(path)?.items || !schemaAt([...path, name]))) throw unknownKey(path, name);
    path.push(name);
  }
  return path;
}
