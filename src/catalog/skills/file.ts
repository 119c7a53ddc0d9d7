import shape from '../../../generated/shapes/skill.ts';
import type { SkillFile } from '../../../generated/types.ts';
import { RESERVED_VARIABLES } from '../../sandbox/child-env.ts';
import type { Problem } from '../../validation/conform.ts';
import { parseYaml } from '../../validation/yaml-file.ts';
import { placeholdersIn } from '../prompts.ts';
import { CAPABILITIES } from '../registry.ts';
import { stemOf } from '../yaml-folders.ts';

/** The input that holds the task's text. */
export const TASK_INPUT = 'input';

const SKILL_NAME = /^[\p{L}\p{N}][\p{L}\p{N}\p{M}_.-]{0,63}$/u;

function problemIn(skill: SkillFile, name: string): Problem | undefined {
  const {
    prompt_template: template,
    inputs = {},
    env = {},
    output_schema: schema,
    capability,
    verify,
    execution,
  } = skill;
  const problem = (path: string[], rule: string, hint: string): Problem => ({
    path,
    message: `${path.join('.')} ${rule}`,
    hint,
  });
  if (!SKILL_NAME.test(name))
    return problem(['name'], 'must be one word of up to 64 letters, digits, - and _', 'write it like name: fix-lint');
  const used = placeholdersIn(template);
  const undeclared = used.find((each) => each !== TASK_INPUT && !Object.hasOwn(inputs, each));
  if (undeclared)
    return problem(
      ['prompt_template'],
      `uses {{${undeclared}}}, which is not under inputs`,
      `correct the name, or declare it: inputs: { ${undeclared}: { default: VALUE } }, with {} for a required input; to keep the braces as text, write \\{{${undeclared}}}`,
    );
  const unused = Object.keys(inputs).find((each) => !used.includes(each));
  if (unused)
    return problem(
      ['inputs', unused],
      'is not used in prompt_template',
      'put {{NAME}} there, with a name of ASCII letters, digits, - and _; or remove the input',
    );
  if (verify && capability !== 'run_tests' && CAPABILITIES[capability].access !== 'edit')
    return problem(
      ['verify'],
      `would never run: ${capability} changes nothing`,
      'remove it, or use capability: run_tests',
    );
  if (verify && capability !== 'run_tests' && execution?.includes('single'))
    return problem(['verify'], 'would never run under execution: single', 'remove one of them');
  if (typeof schema === 'string' && !/\.json$/i.test(schema))
    return problem(['output_schema'], 'is not a .json file', 'name one, or write the schema as a map');
  if (Object.keys(env).some((each) => !/^[A-Za-z_]\w*$/.test(each)))
    return problem(['env'], "has a key that is not a variable's name", 'write each entry as NAME: VALUE');
  const reserved = RESERVED_VARIABLES.find((each) => Object.hasOwn(env, each));
  return reserved ? problem(['env', reserved], 'is set by cli-switch', 'remove it') : undefined;
}

export async function parseSkill(text: string, path: string): Promise<SkillFile & { name: string }> {
  const nameOf = ({ name }: SkillFile): string => name ?? stemOf(path);
  const skill = await parseYaml(shape, text, path, 'CONFIG_INVALID', (read) => problemIn(read, nameOf(read)));
  return { ...skill, name: nameOf(skill) };
}
