import { join } from 'node:path';
import type { Usage } from '../../../generated/types.ts';
import { type Caller, placeOf, type SettingsArgs } from '../../config/settings.ts';
import { exitCodeOf, SwitchError } from '../../result/errors.ts';
import type { Redactor } from '../../result/redaction.ts';
import { type Agent, agentNamed, requireAgent } from '../../routing/target.ts';
import { capabilityMatrix } from '../capabilities.ts';
import { openLine } from '../relay/line.ts';
import { type Scratch, withScratch } from '../scratch.ts';
import { blockerOf } from '../standing.ts';
import { checkInstallation, type Installation, inspectAll, inspectInstallation } from './agents.ts';
import { type Check, check } from './check.ts';
import { type Configuration, loadConfiguration } from './configuration.ts';
import { checkGit, checkHistory, checkNode, checkProject, checkSandbox } from './machine.ts';
import { checkEncryption, checkRoute } from './routes.ts';

export interface Examination extends SettingsArgs {
  agent?: string;
  live?: boolean;
  strict?: boolean;
  seconds: number;
}

type Examiner = Caller & { redactor: Redactor; signal: AbortSignal };

export interface Diagnosis {
  /** Some run could work. */
  ready: boolean;
  checks: Check[];
  agents: {
    id: string;
    path: string | null;
    version: string | null;
    tested_versions: string | null;
    usable: boolean;
  }[];
  /** What the live checks spent. */
  usage: Usage | null;
}

/** The agents that the config names, or the only one asked about. */
function namedAgents({ settings, machine: { agents }, broken }: Configuration, typed: string | undefined): Agent[] {
  // An agent of the user's own is unknown while the config is broken.
  if (typed) return [broken ? (agentNamed(typed, agents) ?? []) : requireAgent(typed, agents, '--agent')].flat();
  const { default_agent, capability_agent_override, rules } = settings.config.routing;
  const names = [default_agent, ...Object.values(capability_agent_override), ...rules.map(({ agent }) => agent)];
  return names.flatMap((name) => (name && agentNamed(name, agents)) || []);
}

function firstChoices({ settings, machine: { agents }, broken }: Configuration): Agent[] {
  const picked = broken ? [] : capabilityMatrix(settings, agents, undefined).capabilities.map(({ agent }) => agent);
  return agents.filter(({ definition }) => picked.includes(definition.id));
}

/** The first failure that explains why nothing runs. Whatever it is, the exit code is 3. */
function errorOf(causes: Check[]): SwitchError | null {
  const [cause] = causes;
  if (!cause) return null;
  const code = cause.code && exitCodeOf(cause.code) === 3 ? cause.code : 'NOT_READY';
  return new SwitchError(code, `${cause.name}: ${cause.message}`, cause.fix ?? '');
}

const failures = (checks: Check[]): Check[] => checks.filter(({ status }) => status === 'fail');

async function examineIn(
  scratch: Scratch,
  asked: Examination,
  examiner: Examiner,
): Promise<{ diagnosis: Diagnosis; error: SwitchError | null }> {
  const { redactor, signal } = examiner;
  const { project, home } = placeOf(asked, examiner);
  const configuration = await loadConfiguration(asked, examiner, { project, emptyDir: scratch.materialDir });
  const { settings, machine, broken } = configuration;
  const { config } = settings;
  const named = namedAgents(configuration, asked.agent);
  const sandbox = await machine.sandbox;
  const surroundings = { ...scratch, settings, sandbox, redactor, extraEnv: {} };
  const examined = asked.agent ? named : machine.agents;
  const inspect = (agent: Agent) => inspectInstallation(agent, surroundings, { signal, seconds: asked.seconds });
  const mustStart = asked.live || asked.strict ? examined : [...named, ...firstChoices(configuration)];
  const [git, installations] = await Promise.all([checkGit(settings), inspectAll(examined, mustStart, inspect)]);
  const isInPlay = (agent: Agent): boolean => agent.definition.automatic !== false || named.includes(agent);
  const starting = installations.filter(({ failure }) => !failure).map(({ agent }) => agent);
  const groundwork = [...configuration.checks, checkSandbox(settings, sandbox)];
  const routable = broken ? [] : starting.filter((agent) => isInPlay(agent) && !blockerOf(agent, config));
  const noneInstalled = !broken && !installations.some(({ agent }) => agent.executable && isInPlay(agent));
  const isNeeded = (agent: Agent, lacking: boolean): boolean => named.includes(agent) || (lacking && isInPlay(agent));
  const installs = installations.map((each) => checkInstallation(each, config, isNeeded(each.agent, noneInstalled)));
  // With no agent at all, a missing key is still worth knowing of.
  const routed = noneInstalled ? installations.slice(0, 1).map(({ agent }) => agent) : starting;
  const routes = broken
    ? [
        check(
          'routes',
          'skip',
          'keys and models are not checked, and agents only as built in, until the config is valid',
        ),
      ]
    : [
        ...routed.map((agent) => checkRoute(agent, config, isNeeded(agent, routable.length === 0))),
        ...checkEncryption(starting),
      ];

  const candidates = failures(groundwork).length > 0 ? [] : routable;
  const line = openLine(settings, redactor, signal, asked.seconds);
  const live =
    asked.live && candidates.length > 0
      ? await (await import('./live.ts')).checkLive(line, candidates, join(scratch.scratchDir, 'store'))
      : null;
  const usable = candidates.filter((_, at) => !live || live.agents[at]?.status === 'ok');
  const liveChecks = live
    ? [...live.relays, ...live.agents]
    : [check('live', 'skip', asked.live ? 'there is nothing to try yet' : 'no key or model was tried; add --live')];
  const checks = [
    checkNode(),
    git,
    checkProject(settings),
    checkHistory(home),
    ...groundwork,
    ...installs,
    ...routes,
    ...liveChecks,
  ];
  const summaryOf = ({ agent, version }: Installation): Diagnosis['agents'][number] => ({
    id: agent.definition.id,
    path: agent.executable,
    version,
    tested_versions: agent.definition.tested_versions ?? null,
    usable: usable.includes(agent),
  });
  const ready = usable.length > 0;
  const doubts = asked.strict ? [...failures(checks), ...checks.filter(({ status }) => status === 'warn')] : [];
  // The furthest that any agent got is the nearest to a fix.
  const causes = [groundwork, live?.agents ?? [], noneInstalled ? installs : [], routes, installs].flatMap(failures);
  return {
    diagnosis: { ready, checks, agents: installations.map(summaryOf), usage: live && line.meter.usage },
    error: errorOf(ready ? doubts : causes),
  };
}

export const examine = (asked: Examination, examiner: Examiner): ReturnType<typeof examineIn> =>
  withScratch(examiner.env, (scratch) => examineIn(scratch, asked, examiner));
