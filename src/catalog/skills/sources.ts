import { dirname, posix, resolve } from 'node:path';
import registry from '../../../generated/registry/skills.ts';
import type { SkillFile, Warning } from '../../../generated/types.ts';
import type { Settings } from '../../config/settings.ts';
import { untrusted } from '../../config/trust.ts';
import { SwitchError, toSwitchError } from '../../result/errors.ts';
import { suggest } from '../../result/suggestion.ts';
import { findName, fold } from '../../result/vocabulary.ts';
import { readText } from '../../validation/text-file.ts';
import { stemOf, textOf, type YamlLocation, yamlFolders } from '../yaml-folders.ts';
import { parseSkill } from './file.ts';
import { openParseCache } from './parse-cache.ts';

export interface Skill extends SkillFile {
  name: string;
  source: 'built_in' | 'user' | 'project';
  /** A project's is relative to its root. */
  path: string | null;
  /** False for a project's skill that cannot run before `cli-switch trust`. */
  trusted: boolean;
}

/** Every skill by name, and a warning for each file that cannot be used. */
interface SkillList {
  skills: Skill[];
  problems: Warning[];
}

const BUILT_IN = Object.values(registry as Record<string, Skill>).map(
  (skill): Skill => ({ ...skill, source: 'built_in', path: null, trusted: true }),
);
const BUILT_IN_NAMES = BUILT_IN.map(({ name }) => name);
const MOST_NAMES_IN_HINT = 20;

function isTrusted(path: string, text: string, settings: Settings): boolean {
  try {
    settings.requireTrust(path, text);
    return true;
  } catch {
    return false;
  }
}

/** What a project's skill does that counts only when trusted. */
function sensitiveAct({ name = '', env = {}, execution = [] }: SkillFile, { config }: Settings): string | null {
  if (Object.keys(env).length > 0) return 'sets env';
  if (findName(name, BUILT_IN_NAMES)) return 'replaces a built-in skill';
  const { workspace } = config.execution;
  return execution.includes('in_place') && workspace !== 'in_place' ? `works in_place instead of ${workspace}` : null;
}

export function requireTrusted(skill: Skill, settings: Settings): void {
  if (!skill.trusted) throw untrusted(`${skill.path}, which ${sensitiveAct(skill, settings)},`);
}

async function readSkill(location: YamlLocation, settings: Settings, parse = parseSkill): Promise<Skill> {
  const text = textOf(location, settings);
  const skill = await parse(text, location.path);
  const needsTrust = location.source === 'project' && sensitiveAct(skill, settings);
  return { ...skill, ...location, trusted: !needsTrust || isTrusted(location.path, text, settings) };
}

const sameName = (first: Skill, second: Skill): SwitchError =>
  new SwitchError(
    'CONFIG_INVALID',
    `${first.path} and ${second.path} are both named ${first.name}`,
    'change the name in one of them',
  );

async function readAll(settings: Settings, parse: typeof parseSkill): Promise<SkillList> {
  const skills = new Map(BUILT_IN.map((skill) => [fold(skill.name), skill]));
  const problems: Warning[] = [];
  for (const folder of yamlFolders('skills', settings).toReversed()) {
    for (const location of folder) {
      try {
        const skill = await readSkill(location, settings, parse);
        const other = skills.get(fold(skill.name));
        if (other?.path && dirname(other.path) === dirname(location.path)) throw sameName(other, skill);
        skills.set(fold(skill.name), skill);
      } catch (thrown) {
        const { message, hint } = toSwitchError(thrown);
        problems.push({ code: 'SKILL_INVALID', message: `${message}; ${hint}` });
      }
    }
  }
  return { skills: [...skills].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, skill]) => skill), problems };
}

export async function loadSkills(settings: Settings): Promise<SkillList> {
  const cache = openParseCache(settings);
  const list = await readAll(settings, cache.parse);
  cache.save();
  return list;
}

const NAME_ANYWHERE = /\bname["']? *:\s*(?:[>|]-?\s+)?["']?([^\s"',}]+)/gi;
const NAME_AT_TOP_LEVEL = new RegExp(`^["']?${NAME_ANYWHERE.source}`, 'gim');

/** Judged without parsing, so that one skill is found quickly among hundreds. */
function claims(name: string, declaration: RegExp, location: YamlLocation, settings: Settings): boolean {
  if (fold(stemOf(location.path)) === fold(name)) return true;
  try {
    return [...textOf(location, settings).matchAll(declaration)].some(([, found = '']) => fold(found) === fold(name));
  } catch {
    return false;
  }
}

async function readIfNamed(name: string, location: YamlLocation, settings: Settings): Promise<Skill[]> {
  if (!claims(name, NAME_ANYWHERE, location, settings)) return [];
  try {
    const skill = await readSkill(location, settings);
    return fold(skill.name) === fold(name) ? [skill] : [];
  } catch (thrown) {
    // The skill that a broken file replaces must not run instead. A name inside its prompt replaces nothing.
    if (claims(name, NAME_AT_TOP_LEVEL, location, settings)) throw thrown;
    return [];
  }
}

export async function findSkill(name: string, settings: Settings): Promise<Skill> {
  for (const folder of yamlFolders('skills', settings)) {
    const [skill, twin] = (await Promise.all(folder.map((each) => readIfNamed(name, each, settings)))).flat();
    if (skill && twin) throw sameName(skill, twin);
    if (skill) return skill;
  }
  const builtIn = BUILT_IN.find((skill) => fold(skill.name) === fold(name));
  if (builtIn) return builtIn;
  const { skills } = await readAll(settings, openParseCache(settings).parse);
  // YAML has more ways to spell a name than a pattern knows.
  const oddlySpelt = skills.find((skill) => fold(skill.name) === fold(name));
  if (oddlySpelt) return oddlySpelt;
  const inFile = skills.find(({ path }) => path && fold(stemOf(path)) === fold(name));
  const names = skills.map((skill) => skill.name);
  const hint = suggest(inFile?.name ?? name, names);
  const tooMany = !hint.endsWith('?') && names.length > MOST_NAMES_IN_HINT;
  throw new SwitchError(
    'USAGE',
    `there is no skill "${name}"`,
    tooMany ? 'find one with: cli-switch skill search WORDS' : hint,
  );
}

/** The text of a file that a skill names, from the same place as the skill. */
export function readBeside({ source, path }: Skill, name: string, { projectFiles }: Settings): string {
  const folder = dirname(path ?? '');
  if (source === 'user') return readText(resolve(folder, name), 'schema');
  const text = projectFiles.read(posix.join(folder, name), 'schema');
  if (text === null) throw new SwitchError('USAGE', `${name} is not found`, 'put the file beside the skill');
  return text;
}
