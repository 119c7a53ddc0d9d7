// Turns schema/ and registry/ into modules, so that a run compiles no schema and parses no built-in YAML.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { dereference } from '@apidevtools/json-schema-ref-parser';
import Ajv from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { compile } from 'json-schema-to-typescript';
import { globSync } from 'tinyglobby';
import { parse } from 'yaml';

const root = fileURLToPath(new URL('..', import.meta.url));
const schemaDir = join(root, 'schema');

function write(path, text) {
  const file = join(root, 'generated', path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

const asModule = (type, value) => `const value: ${type} = JSON.parse(${JSON.stringify(JSON.stringify(value))});\n`;

const names = globSync('*.json', { cwd: schemaDir })
  .map((file) => basename(file, '.json'))
  .sort();
for (const name of names) {
  const schema = await dereference(join(schemaDir, `${name}.json`));
  if (name !== 'vocabulary') delete schema.definitions;
  const ajv = new Ajv({ code: { source: true }, allowUnionTypes: true, messages: true });
  write(`validators/${name}.cjs`, standaloneCode(ajv, ajv.compile(schema)));
  write(`validators/${name}.d.cts`, "declare const validate: import('ajv').ValidateFunction;\nexport = validate;\n");
  write(`schemas/${name}.json`, `${JSON.stringify(schema, null, 2)}\n`);
  write(
    `shapes/${name}.ts`,
    `import type { Shape } from '../../src/validation/conform.ts';\nimport type { ${schema.title} } from '../types.ts';\n` +
      `import validate from '../validators/${name}.cjs';\n${asModule("Shape<unknown>['schema']", schema)}` +
      `const shape: Shape<${schema.title}> = { schema: value, validate };\nexport default shape;\n`,
  );
}

const vocabulary = JSON.parse(readFileSync(join(schemaDir, 'vocabulary.json'), 'utf8')).definitions;
const references = [
  ...Object.keys(vocabulary).map((term) => `vocabulary.json#/definitions/${term}`),
  ...names.map((name) => `${name}.json`),
];
const everything = { properties: Object.fromEntries(references.map(($ref) => [$ref, { $ref }])) };
write(
  'types.ts',
  await compile(everything, 'Schemas', {
    cwd: schemaDir,
    additionalProperties: false,
    ignoreMinAndMaxItems: true,
    format: false,
  }),
);

// registry/NAME.yaml becomes its value; registry/NAME/ becomes a map from each file's name to its value.
const registry = {};
for (const file of globSync(['*.yaml', '{agents,skills,benchmark}/*.yaml', 'prompts/*.md'], {
  cwd: join(root, 'registry'),
}).sort()) {
  const text = readFileSync(join(root, 'registry', file), 'utf8');
  const value = file.endsWith('.md') ? text.trim() : parse(text);
  const [name, member] = file.replace(/\.\w+$/, '').split('/');
  registry[name] = member ? { ...registry[name], [member]: value } : value;
}
for (const [name, value] of Object.entries(registry))
  write(`registry/${name}.ts`, `${asModule('unknown', value)}export default value;\n`);
write('schema-names.ts', `export default ${JSON.stringify(names.filter((name) => name !== 'vocabulary'))};\n`);
