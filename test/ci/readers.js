// Independent readers of each report format.
import { readFileSync } from 'node:fs';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import MarkdownIt from 'markdown-it';
import { SaxesParser } from 'saxes';
import { expect } from 'vitest';
import { ROOT } from '../support/paths.js';

const SARIF_SCHEMA = `${ROOT}node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json`;
let validateSarif;

export function readSarif(text) {
  validateSarif ??= addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(
    JSON.parse(readFileSync(SARIF_SCHEMA, 'utf8')),
  );
  const log = JSON.parse(text);
  validateSarif(log);
  expect(validateSarif.errors).toBeNull();
  return log.runs[0];
}

/** The elements, in order. Throws unless the XML is well formed. */
export function readXml(text) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => elements.push({ element: name, ...attributes }));
  parser.write(text).close();
  return elements;
}

const markdown = new MarkdownIt({ html: true, linkify: true });
const PLAIN_TAGS = ['h2', 'h3', 'p', 'ul', 'li', 'strong', 'em', 'code', 'pre', 'br'];

export const renderMarkdown = (text) => markdown.render(text);

/** The page has the report's own structure and nothing that a forge would link. */
export function expectInert(text) {
  const html = renderMarkdown(text);
  expect(html.match(/<[^>]*>/g).filter((tag) => !PLAIN_TAGS.includes(tag.replace(/[</>]/g, '')))).toEqual([]);
  expect(html).not.toMatch(/<(h\d|strong|em)>[^<]*forged/);
  expect(html.replace(/<code>[^<]*<\/code>/g, '')).not.toMatch(/@\w|:\/\//);
}
