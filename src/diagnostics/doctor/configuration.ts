import type { Capability } from '../../../generated/types.ts';
import { CAPABILITIES } from '../../catalog/registry.ts';
import { loadSkills } from '../../catalog/skills.ts';
import { type Caller, guardedSettings, loadSettings, type Settings, type SettingsArgs } from '../../config/settings.ts';
import { SwitchError, toSwitchError } from '../../result/errors.ts';
import type { Redactor } from '../../result/redaction.ts';
import { planRoute } from '../../routing/route.ts';
import { requireAgent } from '../../routing/target.ts';
import { inspectMachine, type Machine } from '../../run/machine.ts';
import { findProject, type Project } from '../../workspace/project.ts';
import { routeRequest } from '../standing.ts';
import { type Check, check, problem } from './check.ts';

export interface Configuration {
  settings: Settings;
  machine: Machine;
  /** The settings are the defaults, since the user's own cannot be used. */
  broken: boolean;
  checks: Check[];
}

/** Some mistakes, such as an unknown agent in a rule, show only when a task is routed. */
function routeEverything(settings: Settings, { agents }: Machine): void {
  for (const { agent, match } of settings.config.routing.rules)
    if (agent) requireAgent(agent, agents, `the rule /${match}/`);
  // The test command is given, since it is no fault of the config to have none.
  for (const capability of Object.keys(CAPABILITIES) as Capability[])
    planRoute(routeRequest(settings, agents, { capability, verify: 'true' }));
}

async function checksOf(settings: Settings): Promise<Check[]> {
  const { problems } = await loadSkills(settings);
  return [
    check('config', 'ok', settings.files.map(({ path }) => path).join(', ') || 'no config file'),
    ...settings.warnings.map(({ message }) =>
      check('config', 'warn', message, 'correct it; the settings in force are in: cli-switch config show'),
    ),
    ...problems.map(({ message }) => check('skills', 'warn', message, 'correct or remove the file')),
  ];
}

export async function loadConfiguration(
  args: SettingsArgs,
  caller: Caller & { redactor: Redactor },
  { project, emptyDir }: { project: Project; emptyDir: string },
): Promise<Configuration> {
  try {
    const settings = await guardedSettings(args, caller);
    const machine = await inspectMachine(settings);
    routeEverything(settings, machine);
    return { settings, machine, broken: false, checks: await checksOf(settings) };
  } catch (thrown) {
    if (thrown instanceof SwitchError && thrown.code === 'USAGE') throw thrown;
    const empty = { ...findProject(emptyDir), root: emptyDir, git: null };
    const defaults = await loadSettings({ project: empty, home: emptyDir, env: {} });
    const settings = { ...defaults, project, env: caller.env };
    const checks = [problem('config', toSwitchError(thrown))];
    return { settings, machine: await inspectMachine(settings), broken: true, checks };
  }
}
