import { table } from '../src/report/table.ts';
import { flagsOf, loadAllCommands, spellingOf, wordsOf } from './catalog.ts';
import type { Command, Flag, Printout } from './command.ts';

/** The order of the overview. A command that is not named here comes last. */
const GROUPS: Record<string, string[]> = {
  Work: ['run', 'skill', 'batch', 'chat', 'apply'],
  'Set up': ['init', 'config', 'trust', 'memory', 'completion'],
  Diagnose: ['doctor', 'resolve', 'env', 'auth', 'list', 'capabilities', 'benchmark'],
  'Look back': ['runs', 'usage'],
  Integrate: ['mcp', 'serve', 'schema'],
};
const ORDER = Object.values(GROUPS).flat();
const FIRST_STEPS = ['doctor', 'run "add input validation to parse.js" --json', 'run "review this branch" --base main'];

function describeFlag(name: string, flag: Flag) {
  const { type, describe, choices = null } = flag;
  const spelling = spellingOf(name, flag);
  const description = describe.replace(new RegExp(`^${spelling} (.)`), (_, first: string) => first.toUpperCase());
  return { name: spelling, type, description, choices };
}

/** A command as data: under --json, and the source of docs/commands.md. */
function describeCommand(command: Command) {
  const { syntax, summary, examples } = command;
  const group = Object.keys(GROUPS).find((name) => GROUPS[name]?.includes(wordsOf(command)[0] ?? '')) ?? 'More';
  const flags = Object.entries(flagsOf(command)).map(([name, flag]) => describeFlag(name, flag));
  return { name: wordsOf(command).join(' '), group, syntax, summary, flags, examples };
}

const indented = (heading: string, lines: string[]): string => [`${heading}:`, ...lines].join('\n  ');

const examplesText = (examples: string[]): string =>
  indented(
    'Examples',
    examples.map((example) => `cli-switch ${example}`),
  );

function printout(commands: Command[], ...parts: string[]): Printout {
  const help = parts.join('\n\n');
  return { data: { help, commands: commands.map(describeCommand) }, text: help };
}

const rowsOf = (commands: Command[]): string[] =>
  table(commands.map(({ syntax, summary }) => [syntax, summary])).split('\n');

export const listHelp = (commands: Command[]): Printout =>
  printout(
    commands,
    indented('Commands', rowsOf(commands)),
    examplesText(commands.flatMap(({ examples }) => examples.slice(0, 1))),
    'Each has its own --help.',
  );

export async function overviewHelp(): Promise<Printout> {
  const placeOf = (command: Command): number => ORDER.indexOf(wordsOf(command)[0] ?? '') + 1 || ORDER.length + 1;
  const commands = (await loadAllCommands()).sort((one, other) => placeOf(one) - placeOf(other));
  const groups = commands.map((command) => describeCommand(command).group);
  const rows = rowsOf(commands);
  return printout(
    commands,
    'Route a coding task to an agent CLI, run it in isolation, and check the work.',
    'Usage: cli-switch <command> [options]',
    ...[...new Set(groups)].map((group) =>
      indented(
        group,
        rows.filter((_, at) => groups[at] === group),
      ),
    ),
    examplesText(FIRST_STEPS),
    'Each command has its own --help, and takes --json. --version prints the version.',
  );
}

export async function commandHelp(command: Command, subcommands: Command[]): Promise<Printout> {
  const { syntax, summary, flags, examples } = describeCommand(command);
  // It takes longer to load than all the commands together.
  const { default: yargs } = await import('yargs');
  const page = yargs([])
    .detectLocale(false)
    .usage(`Usage: cli-switch ${syntax} [options]\n\n${summary}`)
    .version(false)
    .help(false)
    .wrap(Math.min(120, process.stdout.columns || 120));
  for (const { name, type, description, choices } of flags) {
    const value = { boolean: '', string: ' VALUE', list: ' VALUE..' }[type];
    page.option(name.slice(2) + value, { describe: description + (choices ? ` Values: ${choices.join(', ')}.` : '') });
  }
  const more = subcommands.length > 0 ? [indented('See also', rowsOf(subcommands))] : [];
  return printout([command, ...subcommands], await page.getHelp(), examplesText(examples), ...more);
}
