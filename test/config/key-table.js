import { readFileSync } from 'node:fs';

const TYPES = { string: 'text', integer: 'whole number', number: 'number', boolean: 'true or false' };

function typeOf({ type, enum: choices, items, properties, additionalProperties }) {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(', ');
  if (items) return items.properties ? `list of ${typeOf(items)}` : `list: ${typeOf(items)}`;
  if (type !== 'object') return TYPES[type];
  const keys = Object.keys(properties ?? {});
  if (keys.length > 3) return 'map by capability';
  return additionalProperties ? 'map' : `{ ${keys.join(', ')} }`;
}

function rowsOf(schema, path) {
  const named = schema.additionalProperties;
  if (named?.properties) return rowsOf(named, [...path, 'NAME']);
  if (schema.properties && (path.length < 2 || path.at(-1) === 'NAME'))
    return Object.entries(schema.properties).flatMap(([key, member]) => rowsOf(member, [...path, key]));
  const fallback = schema.default === undefined ? '' : `\`${JSON.stringify(schema.default).replaceAll('"', '')}\``;
  return `| \`${path.join('.')}\` | ${typeOf(schema)} | ${fallback} | ${schema.description.replace('${VARIABLE}', '`$&`')} |`;
}

/** The reference table of docs/configuration.md, from the built schema. */
export function keyTable() {
  const schema = JSON.parse(readFileSync(new URL('../../dist/schema/config.json', import.meta.url), 'utf8'));
  return ['| Key | Value | Default | Meaning |', '|---|---|---|---|', ...rowsOf(schema, [])]
    .join('\n')
    .replaceAll('|  |', '| |');
}
