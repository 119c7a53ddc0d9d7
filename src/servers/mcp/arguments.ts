import { Ajv } from 'ajv';
import optionsShape from '../../../generated/shapes/options.ts';
import type { RunOptions } from '../../../generated/types.ts';
import { SwitchError } from '../../result/errors.ts';
import { conform, type Schema } from '../../validation/conform.ts';

// What a calling model may choose. None names a file or a protection, and an option added later is not offered.
const CHOICES = [
  'task',
  'capability',
  'agent',
  'tier',
  'model',
  'effort',
  'strategy',
  'execution',
  'mode',
  'reviewer',
  'verify',
  'max_iterations',
  'base',
  'fail_on',
  'timeout',
  'budget',
  'max_tokens',
  'require_changes',
  'resume',
] as const;

export type Properties = Record<string, Schema & Record<string, unknown>>;

export interface InputSchema {
  type: 'object';
  properties: Properties;
  required: string[];
  additionalProperties: false;
}

/** The run options that are left to the caller: not those that the server was started with. */
export function openOptions(fixed: RunOptions, readOnly: boolean): Properties {
  const properties: Properties = {
    ...Object.fromEntries(CHOICES.map((name) => [name, { ...optionsShape.schema.properties?.[name] }])),
    // As text, it would be a path.
    output_schema: {
      type: 'object',
      description: 'A JSON Schema that the answer must fit; it arrives as data.output.',
    },
    material: { type: 'string', description: 'A log, a diff or other text that the task is about.' },
  };
  // A test command is a shell.
  const closed = [...Object.keys(fixed), ...(readOnly ? ['verify'] : [])];
  return Object.fromEntries(Object.entries(properties).filter(([name]) => !closed.includes(name)));
}

export const inputSchema = (properties: Properties, required: string[]): InputSchema => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});

/** Checks a call against the very schema that the client was shown. */
export function argumentReader(): <Args>(schema: InputSchema, given: unknown) => Args {
  const ajv = new Ajv({ allowUnionTypes: true, validateSchema: false });
  return <Args>(schema: InputSchema, given: unknown) =>
    conform<Args>(
      { schema, validate: ajv.compile(schema) },
      given ?? {},
      ({ path: [name = ''], message, hint }) =>
        new SwitchError(
          'USAGE',
          message,
          !schema.properties[name] && optionsShape.schema.properties?.[name]
            ? `leave it out: a call to this tool cannot set ${name}`
            : hint,
        ),
    );
}
