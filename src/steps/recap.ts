import type { Activity } from '../agents/adapter.ts';
import { fenced, paragraphs } from '../catalog/prompts.ts';
import { describeToolUse } from '../report/tool-use.ts';

/** One request and its answer. */
export interface Turn {
  request: string;
  answer: string;
  /** Files changed, commands run and errors met. */
  facts?: string[];
}

const RECENT_TURNS = 3;
const RECENT_CHARACTERS = 200_000;
const OLDER_CHARACTERS = 60_000;
const MOST_ACTIONS = 40;
// Lines with a path, inline code, a shell prompt or an error: what a paraphrase would get wrong.
const EXACT_DETAIL = /\w\/\w|\w\.[a-z]{1,4}\b|`|^\s*[$>] |error|exception|failed|panic/i;

function summarise(text: string): string {
  const [first = '', ...rest] = text.split('\n').filter((line) => line.trim());
  const clauses = [first, ...rest].flatMap((line) => line.split(/(?<=[.!?])\s+/));
  const kept = clauses
    .filter((clause, at) => at === 0 || EXACT_DETAIL.test(clause))
    .map((clause) => clause.slice(0, 500));
  return kept.slice(0, 30).join('\n');
}

const tell = ({ request, answer, facts = [] }: Turn, shorten: (text: string) => string): string =>
  paragraphs(`Request:\n${fenced(shorten(request))}`, `Answer:\n${fenced(shorten(answer))}`, facts.join('\n'));

/** For an agent that did not take part: recent turns word for word, older ones cut to their first sentence and exact details. */
export function recapTurns(turns: Turn[]): string {
  const told: string[] = [];
  let [recent, older] = [0, 0];
  for (const [at, turn] of [...turns.entries()].reverse()) {
    recent += turn.request.length + turn.answer.length;
    const whole = told.length === 0 || (told.length < RECENT_TURNS && recent <= RECENT_CHARACTERS);
    const text = `## Turn ${at + 1}${whole ? '' : ' (summarised)'}\n\n${tell(turn, whole ? (text) => text : summarise)}`;
    if (!whole) older += text.length;
    if (older > OLDER_CHARACTERS) break;
    told.unshift(text);
  }
  return told.length === 0 ? '' : paragraphs('# The conversation so far', ...told, '# Now');
}

export function describeActivity(activity: Activity): string | null {
  if (activity.type === 'text') return `said: ${activity.text.slice(0, 1000)}`;
  return activity.type === 'tool_use' ? describeToolUse(activity.tool, activity.input).slice(0, 500) : null;
}

export function recapInterruption(agent: string, actions: string[], undone: boolean): string {
  if (actions.length === 0) return '';
  const state = undone
    ? 'Its edits were undone, so start from the files as they are.'
    : 'Its edits are still in the files: check them, and continue from there.';
  return `Another agent (${agent}) began this and was cut off by a relay failure. ${state} What it did:\n${fenced(actions.slice(-MOST_ACTIONS).join('\n'))}`;
}
