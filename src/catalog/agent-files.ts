import { isAbsolute } from 'node:path';
import shape from '../../generated/shapes/agent.ts';
import type { AgentFile } from '../../generated/types.ts';
import { PLACEHOLDER_NAMES, placeholdersOf } from '../agents/placeholders.ts';
import { resolvePath } from '../config/home.ts';
import type { Settings } from '../config/settings.ts';
import { SwitchError } from '../result/errors.ts';
import { suggest } from '../result/suggestion.ts';
import { findName } from '../result/vocabulary.ts';
import { RESERVED_VARIABLES } from '../sandbox/child-env.ts';
import { isRecord, type Problem } from '../validation/conform.ts';
import { parseYaml } from '../validation/yaml-file.ts';
import type { AgentDefinition } from './agents.ts';
import { PROVIDERS } from './registry.ts';
import { stemOf, textOf, type YamlLocation } from './yaml-folders.ts';

const problem = (path: string[], rule: string, hint: string): Problem => ({
  path,
  message: `${path.join('.')} ${rule}`,
  hint,
});

const staysInside = (path: string): boolean => !/^[/~]/.test(path) && !path.split('/').includes('..');

const known = (typed: string, agents: AgentDefinition[]): AgentDefinition | undefined =>
  agents.find(({ id, aliases = [] }) => findName(typed, [id, ...aliases]));

function placeholderProblem({ args = {}, env = {}, files = {}, stdin = '' }: AgentFile): Problem | undefined {
  const templates = [
    { path: ['stdin'], text: stdin },
    ...Object.entries({ args, env, files }).flatMap(([field, entries]) =>
      Object.entries(entries).map(([key, value]) => ({ path: [field, key], text: [value].flat().join(' ') })),
    ),
  ];
  for (const { path, text } of templates) {
    const names = placeholdersOf(text);
    const unknown = names.find((name) => !PLACEHOLDER_NAMES.some((each) => each === name));
    if (unknown)
      return problem(path, `uses {{${unknown}}}, which is not known`, suggest(unknown, [...PLACEHOLDER_NAMES]));
    if (path[0] === 'args' && names.includes('key'))
      return problem(path, 'would show the key to every process', 'pass {{key}} in env, or use {{key_file}}');
  }
  return undefined;
}

function fieldProblem({ command, vendor, env = {}, files = {}, transcript = [] }: AgentFile): Problem | undefined {
  if (command?.includes('/') && !isAbsolute(command) && !command.startsWith('~/'))
    return problem(
      ['command'],
      'is a relative path',
      'give a name on PATH or an absolute path, and its arguments in args',
    );
  const vendors = PROVIDERS.filter(({ models }) => models).map(({ id }) => id);
  if (vendor && !vendors.includes(vendor))
    return problem(['vendor'], `cannot be "${vendor}"`, suggest(vendor, vendors));
  const variable = Object.keys(env).find((name) => RESERVED_VARIABLES.includes(name) || !/^[A-Za-z_]\w*$/.test(name));
  if (variable) return problem(['env', variable], 'is not a variable that can be set', 'remove or correct it');
  for (const [field, paths] of Object.entries({ files: Object.keys(files), transcript })) {
    if (!paths.every(staysInside))
      return problem(
        [field],
        'has a path outside the private HOME',
        'write it relative to HOME, as in .tool/config.json',
      );
  }
  return undefined;
}

function patternProblem({ output }: AgentFile): Problem | undefined {
  try {
    return void new RegExp(output?.failure_pattern ?? '');
  } catch {
    return problem(['output', 'failure_pattern'], 'is not a regular expression', 'put a backslash before [ and (');
  }
}

/** What the agent lacks once the file is applied. */
function gapIn(
  { id, command, protocols, login, output }: AgentDefinition,
  agents: AgentDefinition[],
): Problem | undefined {
  if (!/^[a-z][a-z0-9_-]*$/.test(id))
    return problem(['id'], 'must be one word of ASCII letters, digits, - and _', 'write it like id: my-agent');
  if (!command)
    return problem(
      ['command'],
      'is missing',
      `add it, or patch an agent by its id: ${suggest(
        id,
        agents.map((each) => each.id),
      )}`,
    );
  if (protocols.length === 0 && !login)
    return problem(['protocols'], 'is missing', 'say what it speaks, as in protocols: [chat]; or describe its login');
  if (output?.format === 'json' && !output.answer)
    return problem(['output', 'answer'], 'is missing', 'say where the answer is, as in answer: { path: result }');
  return undefined;
}

/** A map's keys are replaced one by one; anything else, whole. */
function applied(file: AgentFile, path: string, agents: AgentDefinition[]): AgentDefinition {
  const typed = file.id ?? stemOf(path);
  const base = known(typed, agents);
  const id = base?.id ?? typed.toLowerCase();
  const sibling = agents.find((each) => file.adapter && each.id === file.adapter);
  // An adapter's guarantees rest on these.
  const { protocols = [], features, vendor, project_config } = sibling ?? {};
  const under = base ?? { name: id, command: '', protocols, features, vendor, project_config };
  const merged = Object.entries(file).map(([key, value]) => {
    const lower: unknown = Reflect.get(under, key);
    return [key, isRecord(lower) && isRecord(value) ? { ...lower, ...value } : value];
  });
  return { ...under, ...Object.fromEntries(merged), id, file: path };
}

/** `folders` has the one that wins last. */
export async function applyAgentFiles(
  shipped: AgentDefinition[],
  folders: YamlLocation[][],
  settings: Settings,
): Promise<AgentDefinition[]> {
  const byId = new Map(shipped.map((agent) => [agent.id, agent]));
  for (const folder of folders) {
    const seen = new Map<string, string>();
    for (const location of folder) {
      const { source, path } = location;
      const text = textOf(location, settings);
      if (source === 'project') settings.requireTrust(path, text);
      const agents = [...byId.values()];
      const check = (read: AgentFile) =>
        placeholderProblem(read) ??
        fieldProblem(read) ??
        patternProblem(read) ??
        gapIn(applied(read, path, agents), agents);
      const agent = applied(await parseYaml(shape, text, path, 'CONFIG_INVALID', check), path, agents);
      if (seen.has(agent.id))
        throw new SwitchError(
          'CONFIG_INVALID',
          `${seen.get(agent.id)} and ${path} are both for the agent ${agent.id}`,
          'join them, or change the id in one',
        );
      if (agent.command.startsWith('~/')) agent.command = resolvePath(agent.command, settings.home, settings.env);
      seen.set(agent.id, path);
      byId.set(agent.id, agent);
    }
  }
  return [...byId.values()];
}
