export type Material = 'code' | 'diff' | 'trace' | 'log' | 'image' | 'form';

/** A task, parted into what its author wrote and the kinds of material pasted with it. */
export interface Request {
  lines: string[];
  materials: Set<Material>;
}

// Patterns see only the start of a line, which bounds their work whatever the input.
const LINE_START = 160;
const FENCE = /^(?:```|~~~)/;
const DIFF_HEADER = /^(?:diff --git |@@ -\d|--- a\/|\+\+\+ b\/)/;
const DIFF_BODY = /^(?:[-+ @\\]|index |new file|deleted file|$)/;
const TRACE =
  /^(?:at \S+(?: ?\(|:\d)|File ".*line \d|Traceback \(|Caused by:|Exception in |panic:|goroutine \d|thread '|#\d+ +0x|npm ERR|FAIL|E {3}|(?:Uncaught )?[\w.]*(?:Error|Exception)(?::|$)|error(?:\[| TS|:)|fatal:|\S+[:(]\d+[:,)].*error)/;
const LOG = /^(?:\[?\d{4}-\d\d-\d\d|\[?\d\d:\d\d:\d\d|\[?(?:INFO|WARN|DEBUG|ERROR|TRACE)|\$ )/;
const CODE =
  /^(?:[}\])|]|\/\/|\/\*|def \w+\(|import [\w.]+$|from \S+ import |#include)|[{]$|(?: = |^return |^[\w.]+\().*;$/;
// The fields of issue templates and the headers of prompt files.
const FORM =
  /^(?:[\w ]{0,16}(?:[vV]ersion|OS|Platform|Browser)\**:|Does this issue occur|Is there an existing issue|I have searched|_?No response|REPO:|PR NUMBER:|allowed-tools:|argument-hint:|model:)/;
const MARKUP = /^(?:[-*+#>\s]|\d+[.)] |\[[ xX]\])+/;

export function readRequest(task: string): Request {
  const request: Request = { lines: [], materials: new Set() };
  let block: 'fence' | 'diff' | 'comment' | undefined;
  for (const rawLine of task.split('\n')) {
    const line = rawLine.trim();
    const start = line.slice(0, LINE_START);
    if (block === 'diff' && DIFF_BODY.test(rawLine)) continue;
    if (block === 'diff') block = undefined;
    if (!line) continue;

    if (block === 'comment' || (!block && line.startsWith('<!--'))) {
      block = line.includes('-->') ? undefined : 'comment';
    } else if (FENCE.test(start) && !line.includes('```', 4)) {
      block = block ? undefined : 'fence';
      request.materials.add('code');
    } else if (DIFF_HEADER.test(start)) {
      block ??= 'diff';
      request.materials.add('diff');
    } else if (TRACE.test(start)) {
      request.materials.add('trace');
      if (!block) request.lines.push(...remarkAfterError(line));
    } else if (!block) {
      addLine(request, line, start);
    }
  }
  return request;
}

function addLine(request: Request, line: string, start: string): void {
  const text = line.slice(MARKUP.exec(start)?.[0].length ?? 0);
  if (LOG.test(start)) request.materials.add('log');
  else if (line === start && CODE.test(start)) request.materials.add('code');
  else if (text.startsWith('![') || text.startsWith('<img')) request.materials.add('image');
  else if (line === start && FORM.test(text)) request.materials.add('form');
  else request.lines.push(text);
}

// "TypeError: x is undefined. What does that mean?" holds its request on the error's own line.
function remarkAfterError(line: string): string[] {
  const remark = /(?:\. | [-—] |。|, (?=wh|how|please|fix|can ))(.+)/.exec(line.slice(-LINE_START))?.[1];
  return remark ? [remark] : [];
}
