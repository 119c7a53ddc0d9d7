export interface Section {
  /** 0 for the text before the first heading. */
  level: number;
  title: string;
  /** With their line ends: joined, all sections give the file back. */
  lines: string[];
}

const HEADING = /^\uFEFF? {0,3}(#{1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^ {0,3}(={3,}|-{3,})\s*$/;
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;

/** For each line, whether it is in a code block, the fences included. */
export function codeLines(lines: string[]): boolean[] {
  let open = '';
  return lines.map((line) => {
    const fence = FENCE.exec(line)?.[1] ?? '';
    const inside = Boolean(open || fence);
    if (!open) open = fence;
    else if (fence.startsWith(open) && line.trim() === fence) open = '';
    return inside;
  });
}

function headingAt(lines: string[], at: number): Omit<Section, 'lines'> | null {
  const line = lines[at] ?? '';
  const [, marks, title = ''] = HEADING.exec(line) ?? [];
  if (marks) return { level: marks.length, title: title.trim().replace(/ #+$/, '') };
  const underline = /^\uFEFF?[\p{L}\p{N}]/u.test(line) && !lines[at - 1]?.trim() && UNDERLINE.exec(lines[at + 1] ?? '');
  return underline ? { level: underline[1]?.startsWith('=') ? 1 : 2, title: line.trim() } : null;
}

/** Markdown, cut before each heading. */
export function sectionsOf(text: string): Section[] {
  const lines = text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const isCode = codeLines(lines);
  const sections: Section[] = [];
  for (const [at, line] of lines.entries()) {
    const heading = isCode[at] ? null : headingAt(lines, at);
    if (heading || at === 0) sections.push({ level: 0, title: '', ...heading, lines: [] });
    sections.at(-1)?.lines.push(line);
  }
  return sections;
}
