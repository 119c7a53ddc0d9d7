import type { RunOptions } from '../../../generated/types.ts';
import type { Settings } from '../../config/settings.ts';
import { type FoundRun, readRun } from '../../history/stored-run.ts';
import { SwitchError } from '../../result/errors.ts';

/** An option outranks the config, so a caller's may only tighten it. */
export function refuseLoosening({ budget, max_tokens, timeout, execution, verify }: RunOptions, { config }: Settings) {
  const { budget_usd: dollars, max_tokens: tokens, timeout: seconds, workspace } = config.execution;
  const command = config.loop.verify_command;
  const exceeds = (asked = 0, cap = Infinity): boolean => asked > cap;
  const loosened = [
    exceeds(budget, dollars) && `execution.budget_usd (${dollars})`,
    exceeds(max_tokens, tokens) && `execution.max_tokens (${tokens})`,
    exceeds(timeout, seconds) && `execution.timeout (${seconds})`,
    execution?.includes('in_place') && workspace !== 'in_place' && `execution.workspace (${workspace})`,
    command && verify && verify !== command && `loop.verify_command (${command})`,
  ].find(Boolean);
  if (loosened)
    throw new SwitchError(
      'PERMISSION_DENIED',
      `a tool call cannot loosen ${loosened}`,
      'leave that argument out, or ask the user to change the config',
    );
}

/** The history also holds the user's other projects. */
export function readOwnRun(id: string, { home, project }: Settings): FoundRun {
  const run = readRun(home, id);
  if (run.project_root === project.root) return run;
  throw new SwitchError('RUN_NOT_FOUND', `run ${id} is of another project`, `name a run of ${project.root}`);
}
