import type { RunOptions, Warning } from '../../generated/types.ts';
import { detectTestCommand } from '../catalog/test-command.ts';
import type { Settings } from '../config/settings.ts';
import { Meter } from '../gateway/meter.ts';
import { SwitchError } from '../result/errors.ts';
import type { Redactor } from '../result/redaction.ts';
import { kindAfter } from '../routing/follow-up.ts';
import { type Plan, planRoute } from '../routing/route.ts';
import { nestingDepth } from '../sandbox/child-env.ts';
import { SANDBOX_HINT, type Sandbox } from '../sandbox/detect.ts';
import type { AnswerFormat } from '../validation/answer.ts';
import { gitConfigSecrets } from '../workspace/git-secrets.ts';
import { type Earlier, findEarlier } from './follow-up.ts';
import { readTask } from './inputs.ts';
import { FRESH_SURVEY } from './machine.ts';
import { type Host, type RunRequest, readRequest } from './request.ts';

// An agent that cli-switch started may call cli-switch; one started by that call may not.
const DEEPEST_NESTING = 2;

/** All that a preview and a run have in common. Getting it writes nothing and starts no agent. */
export interface Prepared {
  /** With a skill, its filled template. */
  task: string;
  /** What the caller wrote, without a skill's template. */
  subject: string;
  /** What the task is about: the subject, after a skill's description. */
  gist: string;
  options: RunOptions;
  host: Host;
  settings: Settings;
  plan: Plan;
  meter: Meter;
  format: AnswerFormat<unknown> | null;
  earlier: Earlier | null;
  /** A skill's variables, for agents and commands. */
  extraEnv: Record<string, string>;
  sandbox: Promise<Sandbox>;
  warnings: Warning[];
}

export async function prepare(request: RunRequest, redactor: Redactor): Promise<Prepared> {
  const { options: given, host } = readRequest(request);
  const text = readTask(given);
  if (given.input && !given.skill && Object.keys(given.input).length > 0)
    throw new SwitchError('USAGE', '--input is for a skill', 'name one with --skill, or pass a file with --context');
  if (!text && !given.skill)
    throw new SwitchError(
      'USAGE',
      'the task is empty',
      'give it as an argument, with --task-file FILE, or as - to read stdin',
    );
  if (nestingDepth(host.env) >= DEEPEST_NESTING)
    throw new SwitchError(
      'USAGE',
      `cli-switch is already nested ${DEEPEST_NESTING} deep in agents that it started`,
      'do the task in the calling agent',
    );
  const survey = host.shared?.survey ?? FRESH_SURVEY;
  const settings = await survey.settings(given, { cwd: host.base_dir, env: host.env });
  const { config, project, env } = settings;
  redactor.add([...settings.secrets, ...gitConfigSecrets(project, env)]);
  const earlier = findEarlier(given, settings);
  const skill = given.skill
    ? await (await import('./skill.ts')).useSkill(given.skill, text, given, settings, earlier?.preset)
    : null;
  redactor.add(skill?.secrets ?? []);
  const options = { ...given, output_schema: given.output_schema ?? skill?.output?.schema };
  const { agents, sandbox } = await survey.machine(settings, options.sandbox);
  const meter = new Meter(
    {
      dollars: options.budget ?? config.execution.budget_usd,
      tokens: options.max_tokens ?? config.execution.max_tokens,
    },
    host.shared?.meter,
  );
  const gist = skill?.gist ?? text;
  const plan = planRoute({
    task: gist,
    options,
    preset: skill?.preset ?? earlier?.preset,
    readOnly: host.read_only,
    sharesCheckout: host.shared?.checkout,
    before: kindAfter((host.turns ?? []).map(({ request }) => request)) ?? earlier?.data.route,
    caps: meter.caps,
    config,
    agents,
    inRepository: project.git !== null,
    detectTestCommand: () => detectTestCommand(project),
  });
  const format = given.output_schema
    ? await (await import('../validation/output-schema.ts')).outputFormat(given.output_schema)
    : (skill?.output?.format ?? null);
  return {
    task: skill?.task ?? text,
    subject: skill?.subject ?? text,
    gist,
    options,
    host,
    settings,
    plan,
    meter,
    format,
    earlier,
    extraEnv: skill?.env ?? {},
    sandbox,
    warnings: [...settings.warnings, ...(skill?.warnings ?? []), ...plan.warnings],
  };
}

/** What keeps a prepared run from starting. */
export function obstaclesOf({ options, settings, plan }: Prepared, sandbox: Sandbox): SwitchError[] {
  if (sandbox.kind !== 'none' || (options.sandbox ?? settings.config.sandbox.mode) !== 'required')
    return plan.obstacles;
  return [
    ...plan.obstacles,
    new SwitchError('SANDBOX_UNAVAILABLE', `the sandbox is required, and ${sandbox.reason}`, SANDBOX_HINT),
  ];
}

export function sandboxWarnings({ plan: { route, testCommand } }: Prepared, sandbox: Sandbox): Warning[] {
  if (sandbox.kind !== 'none' || (route.access !== 'edit' && !testCommand)) return [];
  return [
    { code: 'NO_SANDBOX', message: `there is no OS sandbox (${sandbox.reason}), so commands run with your own access` },
  ];
}
