import type { ChangedFile } from '../../../../generated/types.ts';
import { partsOf } from '../../../report/patch-parts.ts';
import { badge, el, inPortions } from './dom.ts';

const [FILES_AT_ONCE, LINES_AT_ONCE, OPEN_FILES] = [100, 500, 8];
const LONGEST_LINE = 2000;
const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' };

function drawLines(part: string): HTMLElement {
  const lines = part.trimEnd().split('\n');
  const first = lines.findIndex((line) => line.startsWith('@@'));
  const modes = lines.slice(0, 3).filter((line) => /^(old|new) mode /.test(line));
  if (first < 0) return el('p', 'muted', modes.join(', ') || 'No lines to show.');
  let [before, after] = [0, 0];
  const list = inPortions([...modes, ...lines.slice(first)], LINES_AT_ONCE, 'lines', (line) => {
    const starts = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (starts) [before, after] = [Number(starts[1]), Number(starts[2])];
    const mark = line.charAt(0);
    const rest = line.length - LONGEST_LINE;
    return el(
      'div',
      `line ${KINDS[mark] ?? ''}`,
      el('span', 'number', (mark === ' ' || mark === '-') && String(before++)),
      el('span', 'number', (mark === ' ' || mark === '+') && String(after++)),
      el('code', '', line.slice(0, LONGEST_LINE), rest > 0 && el('em', 'muted', ` … ${rest} more characters`)),
    );
  });
  return el('div', 'lines', list);
}

/** The files are in the patch's order. A file's lines are drawn when it is opened. */
export function diff(files: ChangedFile[], patch: string | null): HTMLElement {
  const parts = patch === null ? [] : partsOf(patch);
  return inPortions([...files.entries()], FILES_AT_ONCE, 'files', ([at, { path, status, additions, deletions }]) => {
    const counts =
      additions === null ? ['binary'] : [el('ins', '', `+${additions}`), ' ', el('del', '', `−${deletions}`)];
    const summary = el(
      'summary',
      '',
      el('code', '', path),
      status !== 'modified' && badge(status),
      el('span', 'figure', ...counts),
    );
    const file = el('details', 'file', summary);
    const part = parts[at];
    if (part === undefined) return file;
    file.addEventListener('toggle', () => file.append(drawLines(part)), { once: true });
    file.open = at < OPEN_FILES;
    return file;
  });
}
