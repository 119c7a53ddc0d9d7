import { SwitchError } from '../src/result/errors.ts';
import { nearest } from '../src/result/suggestion.ts';
import type { Command, Flag } from './command.ts';

export const COMMAND_NAMES: readonly string[] = COMMAND_FILES;

/** Loads only the command in use. */
export const loadCommands = async (name: string): Promise<Command[]> => (await import(`./commands/${name}.ts`)).default;

export const loadAllCommands = async (): Promise<Command[]> =>
  (await Promise.all(COMMAND_NAMES.map(loadCommands))).flat();

/** The words of a command's name, without its positionals. */
export const wordsOf = (command: Command): string[] => command.syntax.split(' ').filter((word) => /^\w/.test(word));

export const positionalsOf = ({ syntax }: Command): { name: string; required: boolean; rest: boolean }[] =>
  [...syntax.matchAll(/([<[])(\w+)(\.\.)?/g)].map(([, bracket, name = '', rest]) => ({
    name,
    required: bracket === '<',
    rest: rest !== undefined,
  }));

export const flagsOf = ({ flags }: Command): Record<string, Flag> => ({
  ...flags,
  json: { type: 'boolean', describe: 'Print one JSON document.' },
});

/** A switch that is on by default describes its `--no-` form, and is shown by it. */
export const spellingOf = (name: string, { describe }: Flag): string =>
  describe.startsWith(`--no-${name} `) ? `--no-${name}` : `--${name}`;

async function commandMeant(typed: string): Promise<string | undefined> {
  const subcommands = (await loadAllCommands()).map(wordsOf).filter((words) => words.length > 1);
  const exact = subcommands.filter((words) => words[1] === typed);
  if (exact.length > 0) return exact.map((words) => words.join(' ')).join(' or ');
  return nearest(typed, [...COMMAND_NAMES, '--version', '--help']);
}

export async function unknownCommand(typed: string, rest: string[]): Promise<SwitchError> {
  const later = typed.startsWith('-') && rest.find((word) => COMMAND_NAMES.includes(word));
  if (later)
    return new SwitchError(
      'USAGE',
      `${typed.split('=')[0]} comes before the command`,
      `put it after: cli-switch ${later}`,
    );
  const meant = await commandMeant(typed);
  return new SwitchError(
    'USAGE',
    `unknown command "${typed}"`,
    meant ? `did you mean ${meant}?` : 'to run a task: cli-switch run "<task>"; for the commands: cli-switch --help',
  );
}

// The build fills this in from the files in commands/.
declare const COMMAND_FILES: string[];
