import { fenced } from '../catalog/prompts.ts';
import { printable } from './printable.ts';

// A pipe stands apart, because it ends a table cell even inside a code span.
const WORD = /(?:`[^`|]{1,200}`|[!-{}~]){1,1000}(?:[!-{}~]+)?|\|/g;
const INSIDE_PUNCTUATION = /^([("']{0,3})(.+?)([)"'.,;:!?]{0,3})$/;
// Forges find mentions, references, addresses, emoji and maths after reading the escapes. Only code is left alone.
const LINKED_BY_FORGES = /[@$]|:\/\/|www\.|[#!%~&][\w"]|:[\w+-]+:|GH-\d|\w\.[a-z]{2}/i;
const FENCE_LINE = /^ *```.*$/m;

const singleLine = (text: string): string => printable(text).replace(/\s+/g, ' ').trim();

const escaped = (text: string): string => text.replace(/[^\w\s,;'"?\P{ASCII}]|_/gu, '\\$&');

/** A code span. Not for table cells, where a pipe would end it. */
export function markdownCode(text: string): string {
  const code = singleLine(text);
  const longest = (code.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  const [ticks, space] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return code && ticks + space + code + space + ticks;
}

function inertWord(word: string): string {
  const [, before = '', core = word, after = ''] = INSIDE_PUNCTUATION.exec(word) ?? [];
  const code = /^`([^`]+)`$/.exec(core)?.[1] ?? (LINKED_BY_FORGES.test(word) ? core : null);
  return code === null ? escaped(word) : escaped(before) + markdownCode(code) + escaped(after);
}

/** Anyone's text as one line that adds no link, image, HTML or mention. It fits a heading, a list item or a table cell. */
export const markdownText = (text: string): string => singleLine(text).replace(WORD, inertWord);

export const markdownBlock = (text: string): string => fenced(printable(text));

/** The same for many lines. Paragraphs, line breaks and fenced code keep their shape. */
export const markdownProse = (text: string): string =>
  printable(text)
    .split(FENCE_LINE)
    .flatMap((part, at) =>
      at % 2 === 1
        ? markdownBlock(part.replace(/^\n|\n$/g, ''))
        : part.split(/\n\s*\n/).map((lines) => lines.split('\n').map(markdownText).filter(Boolean).join('  \n')),
    )
    .filter(Boolean)
    .join('\n\n');
