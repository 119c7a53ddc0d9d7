import yargs from 'yargs';
import { COMMAND_NAMES, loadCommands } from './catalog.ts';
import type { Command } from './command.ts';

const page = (usage: string): ReturnType<typeof yargs> =>
  yargs([])
    .scriptName('cli-switch')
    .detectLocale(false)
    .usage(usage)
    .version(false)
    .wrap(Math.min(120, process.stdout.columns ?? 120));

export function listHelp(commands: Command[]): Promise<string> {
  const help = page('Route a coding task to an agent CLI, run it in isolation, and check the work.');
  // yargs would take a subcommand's name for a positional.
  const width = Math.max(...commands.map(({ syntax }) => syntax.length));
  const rows = commands.map(({ syntax, summary }) => `  ${syntax.padEnd(width)}  ${summary}`);
  help.usage(`\nCommands:\n${rows.join('\n')}`).option('version', { type: 'boolean', describe: 'Show the version' });
  for (const example of commands.flatMap(({ examples }) => examples.slice(0, 1)).slice(0, 4))
    help.example(`cli-switch ${example}`, '');
  return help.epilogue('Each command has its own --help.').getHelp();
}

export async function overviewHelp(): Promise<string> {
  const names = ['run', ...COMMAND_NAMES.filter((name) => name !== 'run')];
  return listHelp((await Promise.all(names.map(loadCommands))).flat());
}

export function commandHelp({ syntax, summary, flags = {}, examples }: Command): Promise<string> {
  const help = page(`cli-switch ${syntax}\n\n${summary}`);
  for (const [name, { type, describe, choices }] of Object.entries(flags))
    help.option(name, { type: type === 'list' ? 'array' : type, describe, choices });
  help.option('json', { type: 'boolean', describe: 'Print one JSON document.' });
  return help.epilogue(`Examples:\n${examples.map((example) => `  cli-switch ${example}`).join('\n')}`).getHelp();
}
