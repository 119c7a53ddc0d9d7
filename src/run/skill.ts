import type { RunOptions, Warning } from '../../generated/types.ts';
import { findSkill, readBeside, requireTrusted, type Skill } from '../catalog/skills/sources.ts';
import { fillSkill, givenValues } from '../catalog/skills/template.ts';
import { expand } from '../config/expansion.ts';
import { secretsOf } from '../config/secrets.ts';
import type { Settings } from '../config/settings.ts';
import { SwitchError, toSwitchError } from '../result/errors.ts';
import { Redactor, secretsInEnvironment } from '../result/redaction.ts';
import { isWorkspace } from '../routing/execution.ts';
import type { Preset } from '../routing/request.ts';
import type { AnswerFormat } from '../validation/answer.ts';

/** What a skill adds to a run. */
export interface SkillUse {
  task: string;
  /** The caller's own text and values. */
  subject: string;
  /** What routing reads: a template's length and wording say nothing of how hard this task is. */
  gist: string;
  preset: Preset;
  output: { schema: Record<string, unknown>; format: AnswerFormat<unknown> } | null;
  env: Record<string, string>;
  secrets: string[];
  warnings: Warning[];
}

function presetOf(skill: Skill, options: RunOptions, earlier: Preset | undefined): Preset {
  const { name, capability, tier, strategy, verify, execution = [] } = skill;
  const flagsAddSteps = options.verify ?? options.reviewer ?? options.reviewers ?? options.consensus;
  const inheritsAgent = earlier?.agent && !skill.agent;
  return {
    source: `the skill ${name}${inheritsAgent ? ` or ${earlier.source}` : ''}`,
    ...{ capability, tier, strategy, verify },
    agent: skill.agent ?? earlier?.agent,
    execution: [
      ...execution.filter((each) => each !== 'single' || !flagsAddSteps),
      ...(execution.some(isWorkspace) ? [] : (earlier?.execution ?? [])),
    ],
  };
}

function environmentOf({ name, path, env = {} }: Skill, { env: parent, config }: Settings, warnings: Warning[]) {
  const relayKeys = new Redactor(secretsOf([{ path: ['gateway', 'api_key'], value: config.gateway.api_key }], parent));
  const variables = Object.entries(env).map(([variable, written]): [string, string] => {
    const value = String(
      expand({ path: ['env', variable], value: written }, path ?? name, parent, warnings).value ?? '',
    );
    if (relayKeys.text(value) !== value)
      throw new SwitchError(
        'CONFIG_INVALID',
        `${path}: env.${variable} would hand the relay key to the agent`,
        'remove it; the agent reaches the relay without the key',
      );
    return [variable, value];
  });
  return Object.fromEntries(variables);
}

async function outputOf(skill: Skill, settings: Settings): Promise<SkillUse['output']> {
  const { output_schema: given, path } = skill;
  if (!given) return null;
  const { outputFormat } = await import('../validation/output-schema.ts');
  try {
    const schema = typeof given === 'string' ? JSON.parse(readBeside(skill, given, settings)) : given;
    // outputFormat would take text for a path.
    if (schema?.constructor !== Object) throw new SyntaxError();
    return { schema, format: await outputFormat(schema) };
  } catch (thrown) {
    const { message, hint } =
      thrown instanceof SyntaxError
        ? { message: `${given} is not a JSON object`, hint: 'correct the file' }
        : toSwitchError(thrown);
    throw new SwitchError('CONFIG_INVALID', `${path}: output_schema: ${message}`, hint);
  }
}

export async function useSkill(
  name: string,
  text: string,
  options: RunOptions,
  settings: Settings,
  earlier: Preset | undefined,
): Promise<SkillUse> {
  const skill = await findSkill(name, settings);
  requireTrusted(skill, settings);
  const values = givenValues(skill, text, options.input);
  const subject = [...values.values()].join(' ');
  const warnings: Warning[] = [];
  const env = environmentOf(skill, settings, warnings);
  return {
    task: fillSkill(skill, values),
    subject,
    gist: `${skill.description} ${subject}`.trim(),
    preset: presetOf(skill, options, earlier),
    output: options.output_schema ? null : await outputOf(skill, settings),
    env,
    secrets: secretsInEnvironment(env),
    warnings,
  };
}
