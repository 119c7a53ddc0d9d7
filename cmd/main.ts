import { fstatSync } from 'node:fs';
import { version } from '../package.json';
import { logJson, logText } from '../src/report/log-text.ts';
import { printable } from '../src/report/printable.ts';
import { onGitHubActions } from '../src/report/workflow-command.ts';
import { envelope } from '../src/result/envelope.ts';
import { cancelled, exitCodeOf, SwitchError, toResultError } from '../src/result/errors.ts';
import { Redactor, secretsInEnvironment } from '../src/result/redaction.ts';
import { suggest } from '../src/result/suggestion.ts';
import { parseArguments } from './arguments.ts';
import { COMMAND_NAMES, loadCommands, unknownCommand, wordsOf } from './catalog.ts';
import type { Invocation, Printout } from './command.ts';
import { REPORT_FLAG } from './report-flag.ts';

const SIGNAL_EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

const argv = process.argv.slice(2);
const ownWords = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
const interruption = new AbortController();
const redactor = new Redactor(secretsInEnvironment(process.env));
let signalExitCode: number | undefined;

// A reader that has gone away must not stop a run before its work is saved.
const ignoreClosedReader = (stream: NodeJS.WriteStream): NodeJS.WriteStream =>
  stream.listenerCount('error') ? stream : stream.on('error', () => {});

const invocation: Invocation = {
  get cwd() {
    try {
      return process.cwd();
    } catch {
      throw new SwitchError('USAGE', 'the working directory no longer exists', 'change to a folder that does');
    }
  },
  env: process.env,
  json: ownWords.includes('--json') || ownWords.includes('--json=true'),
  signal: interruption.signal,
  redactor,
  note: (line) => void ignoreClosedReader(process.stderr).write(`${logText(redactor.text(line))}\n`),
};

async function dispatch(): Promise<Printout | null> {
  const start = argv.findIndex((word) => word !== '--json' && word !== 'help');
  const [name, ...rest] = start < 0 ? [] : argv.slice(start);
  const wantsHelp = argv[0] === 'help' || ownWords.includes('--help') || ownWords.includes('-h');
  if (name === '--version' || name === '-v') return { data: { version }, text: version };
  if (name === undefined || (wantsHelp && name.startsWith('-'))) return (await import('./help.ts')).overviewHelp();
  if (!COMMAND_NAMES.includes(name)) throw await unknownCommand(name, rest);
  const commands = await loadCommands(name);
  const named = commands.find((command) => rest[0] !== undefined && wordsOf(command)[1] === rest[0]);
  const [first] = commands;
  const command = named ?? first;
  if (!command) throw new Error(`commands/${name}.ts exports no command`);
  const onlySubcommands = !named && wordsOf(command).length > 1;
  if (wantsHelp) {
    const { commandHelp, listHelp } = await import('./help.ts');
    return onlySubcommands ? listHelp(commands) : commandHelp(command, named ? [] : commands.slice(1));
  }
  if (onlySubcommands && rest[0] && !rest[0].startsWith('-')) {
    throw new SwitchError(
      'USAGE',
      `unknown command "${name} ${rest[0]}"`,
      suggest(
        rest[0],
        commands.map((each) => wordsOf(each)[1] ?? ''),
      ),
    );
  }
  const words = named ? rest.slice(1) : rest;
  if (command.flags?.report !== REPORT_FLAG) return command.execute(parseArguments(command, words), invocation);
  const execute = async (): Promise<Printout | null> => {
    const { report: _published, ...args } = parseArguments(command, words);
    return command.execute(args, invocation);
  };
  if (!onGitHubActions(process.env) && !ownWords.some((word) => word.startsWith('--report'))) return execute();
  return (await import('./publish.ts')).publishing(words, invocation, execute);
}

/** No runner obeys a file. A pipe may lead to one, also from a container that hides its variables. */
function plainOutput(text: string): string {
  const [exact, defused] = [printable(text), logText(text)];
  if (exact === defused || fstatSync(process.stdout.fd).isFile()) return exact;
  invocation.note(
    'warning: backslashes were put into text that a CI runner would obey; for the exact text, use > FILE or --json',
  );
  return defused;
}

function print({ data, text, epilogue, error = null, warnings = [] }: Printout): void {
  process.exitCode = error ? (error.code === 'CANCELLED' && signalExitCode) || exitCodeOf(error.code) : 0;
  const output = invocation.json
    ? logJson(redactor.value(envelope(data, error, warnings)))
    : plainOutput(redactor.text(text));
  if (output) {
    ignoreClosedReader(process.stdout).write(output.endsWith('\n') ? output : `${output}\n`, (failure) => {
      if (!failure || (failure as NodeJS.ErrnoException).code === 'EPIPE') return;
      invocation.note(`error: cannot write the result to stdout (${failure.message})`);
      process.exitCode ||= 1;
    });
  }
  if (epilogue) invocation.note(epilogue);
  if (!invocation.json) for (const warning of warnings) invocation.note(`warning: ${warning.message}`);
  if (error) invocation.note(`error: ${error.message}\n  ${error.hint}`);
}

for (const [signal, exitCode] of Object.entries(SIGNAL_EXIT_CODES)) {
  process.on(signal, () => {
    signalExitCode ??= exitCode;
    interruption.abort(cancelled());
  });
}

dispatch()
  .catch((thrown): Printout => ({ data: null, text: '', error: toResultError(thrown) }))
  .then((printout) => printout && print(printout));
