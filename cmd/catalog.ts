import type { Command } from './command.ts';

export const COMMAND_NAMES: readonly string[] = COMMAND_FILES;

/** Loads only the command in use. */
export const loadCommands = async (name: string): Promise<Command[]> => (await import(`./commands/${name}.ts`)).default;

/** The words of a command's name, without its positionals. */
export const wordsOf = (command: Command): string[] => command.syntax.split(' ').filter((word) => /^\w/.test(word));

// The build fills this in from the files in commands/.
declare const COMMAND_FILES: string[];
