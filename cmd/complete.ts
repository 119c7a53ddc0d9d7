import schemaNames from '../generated/schema-names.ts';
import configShape from '../generated/shapes/config.ts';
import { loadAgents } from '../src/catalog/agents.ts';
import { STRATEGIES } from '../src/catalog/registry.ts';
import { loadSkills } from '../src/catalog/skills.ts';
import { type Caller, settingsFor } from '../src/config/settings.ts';
import type { Schema } from '../src/validation/conform.ts';
import { COMMAND_NAMES, flagsOf, loadCommands, positionalsOf, spellingOf, wordsOf } from './catalog.ts';
import type { Command } from './command.ts';
import { SCRIPTS } from './completion-scripts.ts';

type Source = (caller: Caller) => Promise<readonly string[]>;

const keysOf = ({ properties }: Schema, path: string[]): string[] =>
  properties ? Object.entries(properties).flatMap(([key, member]) => keysOf(member, [...path, key])) : [path.join('.')];

const agents: Source = async (caller) => (await loadAgents(await settingsFor({}, caller))).map(({ id }) => id);
const skills: Source = async (caller) =>
  (await loadSkills(await settingsFor({}, caller))).skills.map(({ name }) => name);

/** Values that no definition lists, by flag, or by command and positional. */
const SOURCES: Record<string, Source> = {
  '--agent': agents,
  '--agents': agents,
  '--reviewer': agents,
  '--skill': skills,
  '--strategy': async (caller) => Object.keys({ ...STRATEGIES, ...(await settingsFor({}, caller)).config.strategies }),
  'skill name': skills,
  'config key': async () => keysOf(configShape.schema, []),
  'schema name': async () => schemaNames,
  'completion shell': async () => Object.keys(SCRIPTS),
};

async function argumentsOf(
  command: Command,
  before: string[],
  current: string,
  caller: Caller,
): Promise<readonly string[]> {
  const flags = flagsOf(command);
  const valued = (word = '') => {
    const flag = word.startsWith('--') ? flags[word.slice(2)] : undefined;
    return flag?.type === 'boolean' ? undefined : flag;
  };
  const last = before.at(-1);
  if (before.includes('--')) return [];
  if (valued(last)) return valued(last)?.choices ?? (await SOURCES[last ?? '']?.(caller)) ?? [];
  if (current.startsWith('-'))
    return [...Object.entries(flags).map(([name, flag]) => spellingOf(name, flag)), '--help'];
  const given = before.filter((word, at) => !word.startsWith('-') && !valued(before[at - 1]));
  return (await SOURCES[`${wordsOf(command)[0]} ${positionalsOf(command)[given.length]?.name}`]?.(caller)) ?? [];
}

async function candidates([name, ...rest]: string[], current: string, caller: Caller): Promise<readonly string[]> {
  if (name === undefined) return current.startsWith('-') ? ['--help', '--version'] : COMMAND_NAMES;
  if (name === 'help') return candidates(rest, current, caller);
  if (!COMMAND_NAMES.includes(name)) return [];
  const commands = await loadCommands(name);
  const named = rest[0] && commands.find((command) => wordsOf(command)[1] === rest[0]);
  if (named) return argumentsOf(named, rest.slice(1), current, caller);
  const subcommands = rest.length === 0 ? commands.flatMap((command) => wordsOf(command)[1] ?? []) : [];
  return [...subcommands, ...(commands[0] ? await argumentsOf(commands[0], rest, current, caller) : [])];
}

/** The words that could stand where the last of `typed` does. */
export async function complete(typed: string[], caller: Caller): Promise<string[]> {
  const [, flag, current = ''] = /^(?:(--[\w-]+)=)?(.*)$/s.exec(typed.at(-1) ?? '') ?? [];
  // bash makes three words of --tier=premium.
  const before = [...typed.slice(0, -1).filter((word) => word !== '='), ...(flag ? [flag] : [])];
  const found = await candidates(before, current, caller);
  // A shell inserts these as they are, and some come from the project's files.
  return found
    .filter((word) => word.startsWith(current) && /^[\w.-]+$/.test(word))
    .map((word) => (flag ? `${flag}=${word}` : word));
}
