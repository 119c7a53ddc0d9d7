import { findSkill, inputsOf, loadSkills, type Skill, searchSkills } from '../../src/catalog/skills.ts';
import { masked } from '../../src/config/concealment.ts';
import { guardedSettings, type SettingsArgs } from '../../src/config/settings.ts';
import { table } from '../../src/report/table.ts';
import { type Command, type Invocation, type Printout, SETTINGS_FLAGS } from '../command.ts';
import { RUN_FLAGS } from '../run-flags.ts';
import { type RunArgs, runTask } from '../run-task.ts';

const MOST_MATCHES = 20;

const summaryOf = (skill: Skill) => {
  const { name, description, capability, source, path, trusted } = skill;
  return { name, description, capability, source, path, trusted, inputs: inputsOf(skill) };
};

const oneLine = (text: string): string => text.replace(/\s+/g, ' ');

const originOf = ({ source, trusted }: Skill): string =>
  `${source.replace('_', '-')}${trusted ? '' : ' (needs trust)'}`;

async function listing(args: SettingsArgs, invocation: Invocation, query?: string): Promise<Printout> {
  const settings = await guardedSettings(args, invocation);
  const { skills: all, problems } = await loadSkills(settings);
  const skills = query === undefined ? all : searchSkills(all, query).slice(0, MOST_MATCHES);
  const rows = skills.map((skill) => [skill.name, originOf(skill), skill.capability, oneLine(skill.description)]);
  return {
    data: { skills: skills.map(summaryOf) },
    text: table(rows),
    epilogue: rows.length > 0 || invocation.json ? undefined : 'no skill matches; see them all: cli-switch skill list',
    warnings: [...settings.warnings, ...problems],
  };
}

const list: Command<SettingsArgs> = {
  syntax: 'skill list',
  summary: "List the built-in skills, your own and the project's.",
  flags: SETTINGS_FLAGS,
  examples: ['skill list', 'skill list --json'],
  execute: (args, invocation) => listing(args, invocation),
};

const search: Command<SettingsArgs & { query: string[] }> = {
  syntax: 'skill search <query..>',
  summary: 'Find skills by what they do, the best match first.',
  flags: SETTINGS_FLAGS,
  examples: ['skill search failing build'],
  execute: (args, invocation) => listing(args, invocation, args.query.join(' ')),
};

const show: Command<SettingsArgs & { name: string }> = {
  syntax: 'skill show <name>',
  summary: "Print a skill's inputs, route and prompt, as YAML to copy from.",
  flags: SETTINGS_FLAGS,
  examples: ['skill show review-pr'],
  async execute(args, invocation) {
    const settings = await guardedSettings(args, invocation);
    const skill = await findSkill(args.name, settings);
    const { name, source: _source, path, trusted: _trusted, ...fields } = skill;
    // The same rules as for any other map of variables in the config.
    const env = skill.env && masked({ path: ['mcp_servers', name, 'env'], value: skill.env });
    const file = { name, ...fields, env };
    const { stringify } = await import('yaml');
    return {
      data: { ...file, ...summaryOf(skill) },
      text: `# ${originOf(skill)}${path ? `: ${oneLine(path)}` : ''}\n${stringify(file, { lineWidth: 0 })}`,
      warnings: settings.warnings,
    };
  },
};

const { skill: _skill, ...flags } = RUN_FLAGS;

const run: Command<RunArgs & { name: string }> = {
  syntax: 'skill run <name> [task..]',
  summary: 'Run a skill, with the task as its {{input}}. Takes every flag of run.',
  flags,
  examples: [
    'skill run review-pr --base main --fail-on high',
    'skill run fix-ci --context ci.log --verify "npm test"',
    'skill run triage-issue --task-file issue.md --input labels=bug,docs --json',
  ],
  execute: ({ name, ...args }, invocation) => runTask({ ...args, skill: name }, invocation),
};

export default [list, search, show, run];
