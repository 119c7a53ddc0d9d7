import type { Tests } from '../../generated/types.ts';
import { OutputTail } from '../process/output-tail.ts';
import { supervise } from '../process/supervise.ts';
import { SwitchError } from '../result/errors.ts';
import { type Loan, lendPackageCaches } from '../sandbox/package-caches.ts';
import { createPrivateHome, type PrivateHome } from '../sandbox/private-home.ts';
import { type Run, runStep, type StepLabel } from './run.ts';
import { placeProgram, type Site, type Surroundings } from './site.ts';

const OUTPUT_TAIL_LENGTH = 12_000;

export class CommandFailure extends SwitchError {
  readonly outcome: Tests;

  constructor(role: StepLabel['role'], outcome: Tests) {
    const ended = `\`${outcome.command}\` ${outcome.exit_code === null ? 'was killed' : `exited with ${outcome.exit_code}`}`;
    if (role === 'setup')
      super(
        'SETUP_FAILED',
        `the set-up command ${ended}: ${outcome.output_tail.slice(-2000) || 'no output'}`,
        'correct execution.setup_command; variables that it needs go in execution.setup_env',
      );
    else
      super(
        'TESTS_FAILED',
        `the tests failed: ${ended}`,
        'read tests.output_tail in the result; the work so far is in the patch',
      );
    this.outcome = outcome;
  }
}

export type CommandHome = PrivateHome & Loan;

export function createCommandHome({ scratchDir, settings }: Surroundings, site: Site): CommandHome {
  const home = createPrivateHome(scratchDir, site.root);
  return { ...home, ...lendPackageCaches(home.home, settings.project, settings.env) };
}

interface ShellCommand {
  command: string;
  home: CommandHome;
  passEnv?: string[];
}

/** Runs a test or set-up command, whose own writes never enter the patch. Throws CommandFailure unless it exits with 0. */
export function runCommand(
  run: Run,
  site: Site,
  label: StepLabel,
  { command, home, passEnv }: ShellCommand,
): Promise<Tests> {
  return runStep(run, label, { command }, async ({ signal }) => {
    const output = new OutputTail(OUTPUT_TAIL_LENGTH);
    // CI keeps test runners out of watch mode.
    const shell = { command: '/bin/sh', args: ['-c', command], cwd: site.cwd, env: { CI: 'true' } };
    const placement = {
      home,
      writesWorkspace: true,
      standsIn: true,
      passEnv,
      readable: home.readable,
      defaults: home.env,
    };
    const program = await placeProgram(run, site, shell, placement);
    const execute = (): Promise<number | null> =>
      supervise(program, { stdin: '', signal, onStdout: output.add, onStderr: output.add });
    const exitCode = await (site.workspace ? site.workspace.unrecorded(execute) : execute());
    signal.throwIfAborted();
    const outcome = { command, passed: exitCode === 0, exit_code: exitCode, output_tail: output.read(run.redactor) };
    if (!outcome.passed) throw new CommandFailure(label.role, outcome);
    return outcome;
  });
}
