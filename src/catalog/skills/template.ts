import type { RunOptions } from '../../../generated/types.ts';
import { SwitchError } from '../../result/errors.ts';
import { checkSize } from '../../result/limits.ts';
import { suggest } from '../../result/suggestion.ts';
import { findName } from '../../result/vocabulary.ts';
import { fillTemplate, paragraphs, placeholdersIn } from '../prompts.ts';
import { TASK_INPUT } from './file.ts';
import type { Skill } from './sources.ts';

export interface SkillInput {
  /** `input` is the task's text. */
  name: string;
  description: string | null;
  /** Null for a required input. */
  default: string | null;
}

export const inputsOf = ({ prompt_template: template, inputs = {} }: Skill): SkillInput[] =>
  [...new Set(placeholdersIn(template))].map((name) => ({
    name,
    description: inputs[name]?.description ?? null,
    default: inputs[name]?.default ?? null,
  }));

function pairsOf(given: RunOptions['input'] = []): [name: string, value: string][] {
  return [given].flat().flatMap((item): [string, string][] => {
    if (typeof item !== 'string') return Object.entries(item).map(([name, value]) => [name, String(value)]);
    const at = item.indexOf('=');
    if (at < 1) throw new SwitchError('USAGE', '--input needs a name and a value', 'write it as --input NAME=VALUE');
    return [[item.slice(0, at).trim(), item.slice(at + 1)]];
  });
}

/** The values that the caller gave, the task's text among them. */
export function givenValues(skill: Skill, text: string, input: RunOptions['input']): Map<string, string> {
  const names = inputsOf(skill).map(({ name }) => name);
  const values = new Map(text ? [[TASK_INPUT, text]] : []);
  for (const [typed, value] of pairsOf(input)) {
    const name = names.includes(typed) ? typed : findName(typed, names);
    const others = names.filter((each) => each !== TASK_INPUT);
    if (!name)
      throw new SwitchError(
        'USAGE',
        `the skill ${skill.name} has no input "${typed}"`,
        others.length > 0 ? suggest(typed, others) : 'it takes no --input; put that in the task',
      );
    if (name === TASK_INPUT && text)
      throw new SwitchError('USAGE', 'there is both a task and --input input=', 'give one of them');
    // An empty value is how CI passes a missing one.
    if (value.trim()) values.set(name, value);
  }
  return values;
}

export function fillSkill(skill: Skill, given: Map<string, string>): string {
  const entries = inputsOf(skill).map(({ name, description, default: fallback }): [string, string] => {
    const value = given.get(name) ?? fallback;
    if (value !== null) return [name, value];
    const [what, hint] =
      name === TASK_INPUT
        ? ['a task', 'give it as an argument, with --task-file FILE, or as - to read stdin']
        : [`the input ${name}`, `give it with --input ${name}=VALUE`];
    throw new SwitchError(
      'USAGE',
      `the skill ${skill.name} needs ${what}${description ? ` (${description})` : ''}`,
      hint,
    );
  });
  const values = Object.fromEntries(entries);
  // Text that the template has no place for is added, never dropped.
  const rest = Object.hasOwn(values, TASK_INPUT) ? '' : (given.get(TASK_INPUT) ?? '');
  // Counted before filling: a repeated placeholder multiplies its value.
  const sizes = new Map(entries.map(([name, value]) => [name, Buffer.byteLength(value)]));
  const inserted = placeholdersIn(skill.prompt_template).reduce((sum, name) => sum + (sizes.get(name) ?? 0), 0);
  checkSize('task', inserted + Buffer.byteLength(skill.prompt_template + rest), `the task of the skill ${skill.name}`);
  const task = paragraphs(fillTemplate(skill.prompt_template, values).trim(), rest);
  if (!task) throw new SwitchError('USAGE', `the skill ${skill.name} gives an empty task`, 'give it a task');
  return task;
}
