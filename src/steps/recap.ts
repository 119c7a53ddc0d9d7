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
const SUMMARY_CHARACTERS = 6000;
const MOST_ACTIONS = 40;
// Lines with a path, inline code, a shell prompt or an error: what a paraphrase would get wrong.
const EXACT_DETAIL = /\w\/\w|\w\.[a-z]{1,4}\b|`|^\s*[$>] |error|exception|failed|panic/i;

const clipped = (text: string, length: number): string => (text.length > length ? `${text.slice(0, length)}…` : text);

function summarise(text: string): string {
  // Every line of a code block is a detail.
  const clauses = text.split(/^ *```.*$/m).flatMap((part, at) =>
    part
      .split(at % 2 === 1 ? '\n' : /\n|(?<=[.!?])\s+/)
      .filter((clause) => clause.trim())
      .map((clause) => ({ clause, exact: at % 2 === 1 || EXACT_DETAIL.test(clause) })),
  );
  const kept = clauses.filter(({ exact }, at) => at === 0 || exact).map(({ clause }) => clipped(clause, 500));
  return clipped(kept.join('\n'), SUMMARY_CHARACTERS);
}

function tell({ request, answer, facts = [] }: Turn, shorten: (text: string) => string): string {
  const observed = clipped(facts.join('\n'), SUMMARY_CHARACTERS);
  return paragraphs(`Request:\n${fenced(shorten(request))}`, answer && `Answer:\n${fenced(shorten(answer))}`, observed);
}

/** The turns after the first `heard`: recent ones word for word, older ones cut to their first sentence and exact details. */
export function recapTurns(turns: Turn[], heard: number): string {
  const told: string[] = [];
  let [recent, older] = [0, 0];
  for (const [at, turn] of [...turns.entries()].slice(heard).reverse()) {
    const length = turn.request.length + turn.answer.length;
    const whole = told.length < RECENT_TURNS && recent + length <= RECENT_CHARACTERS;
    const text = `## Turn ${at + 1}${whole ? '' : ' (summarised)'}\n\n${tell(turn, whole ? (text) => text : summarise)}`;
    if (whole) recent += length;
    else older += text.length;
    if (older > OLDER_CHARACTERS) {
      told.unshift(`Turns up to ${at + 1} are left out.`);
      break;
    }
    told.unshift(text);
  }
  const heading = heard > 0 ? '# The conversation since your last answer' : '# The conversation so far';
  return told.length === 0 ? '' : paragraphs(heading, ...told, '# Now');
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
