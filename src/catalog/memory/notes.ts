import type { MemoryProposal } from '../../../generated/types.ts';
import { printable } from '../../report/printable.ts';
import { fold } from '../../result/vocabulary.ts';
import { codeLines, sectionsOf } from './sections.ts';

// A model reads these, and the person who confirms the diff cannot see them.
const INVISIBLE = /(?!\u200c|\u200d|\ufe0f)\p{Default_Ignorable_Code_Point}/gu;

export const plainLine = (text: string): string =>
  printable(text)
    .replace(INVISIBLE, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(#+|[-*+]) /, '');

/** Only inserts lines, so that no answer can lose what the user wrote. */
export function withNotes(text: string, additions: MemoryProposal['additions']): string {
  const end = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const known = new Set(text.split(/[\r\n]/).map(plainLine));
  let result = text;
  for (const addition of additions) {
    const [title, note] = [plainLine(addition.section), plainLine(addition.note)];
    if (!note || known.has(note)) continue;
    known.add(note);
    const sections = sectionsOf(/[\r\n]$|^$/.test(result) ? result : result + end);
    const lines = sections.find((section) => fold(section.title) === fold(title))?.lines;
    if (lines) {
      const last = lines.findLastIndex((line) => line.trim());
      const bullet = codeLines(lines)[last] ? undefined : /^[-*+] /.exec(lines[last] ?? '')?.[0];
      lines.splice(last + 1, 0, bullet ? bullet + note + end : `${end}- ${note}${end}`);
    }
    result = sections.flatMap((section) => section.lines).join('');
    if (!lines)
      result += [...(sections.at(-1)?.lines.at(-1)?.trim() ? [''] : []), `## ${title}`, '', `- ${note}`, ''].join(end);
  }
  return result;
}
