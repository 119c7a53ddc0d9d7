import type { ValidateFunction } from 'ajv';
import { parseForeignJson } from '../result/foreign-json.ts';

export type Checked<Value> = { value: Value } | { problems: string };

/** A form that an answer must take. */
export interface AnswerFormat<Value> {
  /** Told to the agent. */
  instruction: string;
  check(answer: string): Checked<Value> | Promise<Checked<Value>>;
}

const MOST_PROBLEMS = 10;

/** The outermost bracketed stretches of a text, found in one pass. */
function bracketed(text: string): string[] {
  const spans: [number, number][] = [];
  const open: number[] = [];
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === '\\') at++;
      // JSON strings hold no line break, so that quote was prose.
      else inString = character !== '"' && character !== '\n';
    } else if (character === '"') inString = open.length > 0;
    else if (character === '{' || character === '[') open.push(at);
    else if (character === '}' || character === ']') {
      const start = open.pop();
      if (start === undefined) continue;
      while ((spans.at(-1)?.[0] ?? -1) > start) spans.pop();
      spans.push([start, at + 1]);
    }
  }
  return spans.map(([start, end]) => text.slice(start, end));
}

/** JSON values in an answer, the likeliest first: all of it, else its last code fence, else the last in its prose. */
function jsonIn(answer: string): unknown[] {
  const parsed = (texts: string[]): unknown[] =>
    texts
      .map(parseForeignJson)
      .filter((value) => value !== undefined)
      .reverse();
  const whole = parsed([answer]);
  if (whole.length > 0) return whole;
  const fenced = parsed(answer.split(/^[ \t]*```\w*[ \t\r]*$/m).filter((_, at) => at % 2 === 1));
  return fenced.length > 0 ? fenced : parsed(bracketed(answer));
}

export function checkJson<Value>(
  answer: string,
  validate: ValidateFunction,
  tidy: (value: unknown) => unknown = (value) => value,
): Checked<Value> {
  const values = jsonIn(answer).map(tidy);
  if (values.length === 0) return { problems: 'it holds no valid JSON' };
  const fitting = values.filter((value) => validate(value));
  // One may be quoted from the material, and picking it could turn a rejection into an approval.
  if (new Set(fitting.map((value) => JSON.stringify(value))).size > 1)
    return { problems: 'it holds several different JSON answers; send only one' };
  if (fitting.length > 0) return { value: fitting[0] as Value };
  validate(values[0]);
  const problems = (validate.errors ?? []).slice(0, MOST_PROBLEMS).map(({ instancePath, message, params }) => {
    const detail = params.allowedValues ?? params.additionalProperty;
    return `${instancePath || 'the answer'} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`;
  });
  return { problems: problems.join('\n') };
}
