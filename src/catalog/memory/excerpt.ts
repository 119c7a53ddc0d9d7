import type { Topic } from '../memory.ts';
import { search } from '../search.ts';
import { codeLines, type Section, sectionsOf } from './sections.ts';

/** A section, or a part of a long one. */
interface Passage {
  text: string;
  /** Its own title and those above it. */
  titles: string[];
  /** Says where it belongs when the passage before it is left out. */
  lead: string;
}

const HEAD_BYTES = 3000;
const PASSAGE_BYTES = 1500;
const LONGEST_BLOCK_BYTES = 6000;
const GAP = '[…]';
const LINE_PIECE = /[^\n]{1,400}(?:\n|(?<= )|$)|[^\n]{1,400}|\n/gu;

const size = (text: string): number => Buffer.byteLength(text);

/** Paragraphs, list items and code blocks; only a huge one is cut inside. */
function blocksOf(lines: string[]): string[] {
  const isCode = codeLines(lines);
  const blocks: string[] = [];
  for (const [at, line] of lines.entries()) {
    const starts = !isCode[at] && /^\S/.test(line) && (!lines[at - 1]?.trim() || /^([-*+]|\d+[.)]) /.test(line));
    if (starts || at === 0) blocks.push(line);
    else blocks[blocks.length - 1] += line;
  }
  return blocks.flatMap((block) => (size(block) > LONGEST_BLOCK_BYTES ? (block.match(LINE_PIECE) ?? []) : block));
}

function partsOf({ lines }: Section): string[] {
  const parts: string[] = [];
  let room = 0;
  for (const block of blocksOf(lines)) {
    if (room > 0) parts[parts.length - 1] += block;
    else {
      parts.push(block);
      room = PASSAGE_BYTES;
    }
    room -= size(block);
  }
  return parts;
}

function passagesOf(text: string): Passage[] {
  let trail: Section[] = [];
  return sectionsOf(text).flatMap((section) => {
    trail = [...trail.filter(({ level }) => level > 0 && level < section.level), section];
    const titles = trail.map(({ title }) => title.slice(0, 200)).filter(Boolean);
    return partsOf(section).map((part, at) => {
      const above = at === 0 ? titles.slice(0, -1) : titles;
      return { text: part, titles, lead: `\n${GAP}${above.length > 0 ? ` (under ${above.join(' > ')})` : ''}\n\n` };
    });
  });
}

/** The head, then the passages that bear most on the topic, then more of the head while there is room; all in the file's order. */
export function excerpt(text: string, { task, background }: Topic, bytes: number): string {
  const passages = passagesOf(text);
  let offset = 0;
  const head = passages.filter((passage, at) => {
    offset += size(passage.text);
    return at === 0 || offset <= HEAD_BYTES;
  });
  const chosen = new Set<Passage>();
  let room = bytes - size(`\n${GAP}`);
  const take = (passage: Passage): boolean => {
    const cost = chosen.has(passage) ? 0 : size(passage.lead + passage.text);
    if (cost > room) return false;
    chosen.add(passage);
    room -= cost;
    return true;
  };
  for (const passage of [...head, ...search(passages, { titles: 3, text: 1 }, task, background)]) take(passage);
  for (const passage of passages) if (!take(passage)) break;
  const isShown = passages.map((passage) => chosen.has(passage));
  const shown = passages.map(({ lead, text }, at) =>
    isShown[at] ? (isShown[at - 1] === false ? lead : '') + text : '',
  );
  return `${shown.join('')}${isShown.at(-1) ? '' : `\n${GAP}`}`.trim();
}
