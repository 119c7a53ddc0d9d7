import { readFileSync } from 'node:fs';
import names from '../../generated/schema-names.ts';
import { SwitchError } from '../../src/result/errors.ts';
import { suggest } from '../../src/result/suggestion.ts';
import { findName } from '../../src/result/vocabulary.ts';
import type { Command } from '../command.ts';

const schema: Command<{ name?: string }> = {
  syntax: 'schema [name]',
  summary: 'Print a JSON Schema, or list them.',
  examples: ['schema result > result.schema.json'],
  async execute({ name: typed }) {
    if (typed === undefined) return { data: { schemas: names }, text: names.join('\n') };
    const name = findName(typed, names);
    if (!name) throw new SwitchError('USAGE', `there is no schema "${typed}"`, suggest(typed, names));
    const text = readFileSync(`${__dirname}/schema/${name}.json`, 'utf8');
    return { data: JSON.parse(text), text };
  },
};

export default [schema];
