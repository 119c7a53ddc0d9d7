// Writes docs/commands.md from the built CLI's own definitions.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export const REFERENCE_FILE = pathOf('../docs/commands.md');

// So many flags in common with `run` are named, not described again.
const FEWEST_SHARED = 10;

const code = (text) => `\`${text}\``;
const prose = (text) => text.replace(/[|<*]/g, '\\$&').replace(/\$\w+|\{\{\w+\}\}/g, code);
const table = (headings, rows) =>
  [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function flagRow({ name, type, description, choices }) {
  const value = choices?.map(code).join(', ') ?? (type === 'boolean' ? '' : 'one value');
  return [code(name), value + (type === 'list' ? '; may be repeated' : ''), prose(description)];
}

function sectionOf(command, run) {
  const flags = command.flags.filter(({ name }) => name !== '--json');
  const ofRun = flags.filter((flag) => run.flags.some((other) => JSON.stringify(other) === JSON.stringify(flag)));
  const shared = command !== run && ofRun.length >= FEWEST_SHARED ? ofRun : [];
  const own = flags.filter((flag) => !shared.includes(flag));
  return [
    `### ${command.name}`,
    code(`cli-switch ${command.syntax}`),
    prose(command.summary),
    own.length > 0 && table(['Flag', 'Value', 'Meaning'], own.map(flagRow)),
    shared.length > 0 && `As for [run](#run): ${shared.map(({ name }) => code(name)).join(', ')}.`,
    ['```sh', ...command.examples.map((example) => `cli-switch ${example}`), '```'].join('\n'),
  ].filter(Boolean);
}

export function commandReference() {
  const help = execFileSync(process.execPath, [pathOf('../dist/cli-switch.cjs'), '--help', '--json'], { env: {} });
  const { commands } = JSON.parse(help).data;
  const run = commands.find(({ name }) => name === 'run');
  const link = ({ name }) => `[${name}](#${name.replaceAll(' ', '-')})`;
  const parts = [
    '# Commands',
    '<!-- Generated from the definitions in cmd/commands by `npm run docs`. -->',
    'Every command takes `--json` and `--help`. Values are read in any letter case, with `-` or `_`. Words after `--` are never flags.',
    table(
      ['Command', 'What it does'],
      commands.map((command) => [link(command), prose(command.summary)]),
    ),
    ...commands.flatMap((command, at) => [
      ...(command.group === commands[at - 1]?.group ? [] : [`## ${command.group}`]),
      ...sectionOf(command, run),
    ]),
  ];
  return `${parts.join('\n\n')}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(REFERENCE_FILE, commandReference());
