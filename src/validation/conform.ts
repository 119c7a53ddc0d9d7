import type { ErrorObject, ValidateFunction } from 'ajv';
import { suggest } from '../result/suggestion.ts';
import { findName } from '../result/vocabulary.ts';

export interface Schema {
  type?: string | string[];
  enum?: string[];
  description?: string;
  default?: unknown;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
}

/** A schema with its compiled validator; the build makes one per file in schema/. */
export interface Shape<Value> {
  schema: Schema;
  validate: ValidateFunction;
  /** Only carries the type. */
  value?: Value;
}

export interface Problem {
  path: string[];
  message: string;
  hint: string;
}

const BOOLEANS: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };
const TYPE_NAMES: Record<string, string> = {
  object: 'a map of keys and values',
  array: 'a list',
  integer: 'a whole number',
  boolean: 'true or false',
  string: 'text',
};

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function memberSchema(schema: Schema | undefined, key: string): Schema | undefined {
  if (schema?.items) return schema.items;
  if (schema?.properties && Object.hasOwn(schema.properties, key)) return schema.properties[key];
  return typeof schema?.additionalProperties === 'object' ? schema.additionalProperties : undefined;
}

/** Reads a value as people type it: `Premium`, `"900"`, one item for a list, a key left empty. */
export function tidy(schema: Schema | undefined, value: unknown): unknown {
  if (!schema) return value;
  if (schema.type === 'array') {
    const items = Array.isArray(value) ? value : [value];
    const split = (item: unknown): unknown[] =>
      schema.items?.enum && typeof item === 'string' ? item.split(',') : [item];
    return items.flatMap(split).map((item) => tidy(schema.items, item));
  }
  if (isRecord(value) && schema.type === 'object') {
    const known = Object.keys(schema.properties ?? {});
    const members = Object.entries(value).filter(([, member]) => member !== null && member !== undefined);
    return Object.fromEntries(
      members.map(([typed, member]) => {
        const key = known.includes(typed) ? typed : (findName(typed, known) ?? typed);
        return [key, tidy(memberSchema(schema, key), member)];
      }),
    );
  }
  if (schema.type === 'string' && (typeof value === 'number' || typeof value === 'boolean')) return String(value);
  if (typeof value !== 'string') return value;
  const text = value.trim();
  if (schema.enum) return findName(text, schema.enum) ?? text;
  if (schema.type === 'number' || schema.type === 'integer')
    return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : text;
  if (schema.type === 'boolean') return BOOLEANS[text.toLowerCase()] ?? text;
  return schema.type === 'string' ? text : value;
}

function explain(error: ErrorObject, root: Schema, value: unknown, label: (path: string[]) => string): Problem {
  const path = error.instancePath
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  const schema = path.reduce<Schema | undefined>(memberSchema, root);
  const name = label(path);
  if (error.keyword === 'additionalProperties') {
    const key = String(error.params.additionalProperty);
    return {
      path: [...path, key],
      message: `unknown key ${label([...path, key])}`,
      hint: suggest(key, Object.keys(schema?.properties ?? {})),
    };
  }
  if (error.keyword === 'required') {
    const missing = label([...path, error.params.missingProperty]);
    return { path, message: `${missing} is missing`, hint: `add ${missing}` };
  }
  if (error.keyword === 'enum') {
    const given = String(path.reduce<unknown>((parent, key) => (parent as Record<string, unknown>)[key], value)).slice(
      0,
      80,
    );
    return { path, message: `${name} cannot be "${given}"`, hint: suggest(given, error.params.allowedValues) };
  }
  const type = String(error.params.type);
  const rule =
    error.keyword === 'type'
      ? `must be ${TYPE_NAMES[type] ?? `a ${type}`}`
      : error.keyword === 'minLength'
        ? 'must not be empty'
        : error.message;
  return {
    path,
    message: `${name} ${rule}`,
    hint: `correct it${schema?.description ? ` (${schema.description})` : ''}`,
  };
}

/** Tidies and validates; throws what `fail` makes of the first problem. */
export function conform<Value>(
  shape: Shape<Value>,
  typed: unknown,
  fail: (problem: Problem) => Error,
  label: (path: string[]) => string = (path) => path.join('.') || 'the top level',
): Value {
  const value = tidy(shape.schema, typed);
  const error = shape.validate(value) ? undefined : shape.validate.errors?.[0];
  if (error) throw fail(explain(error, shape.schema, value, label));
  return value as Value;
}
