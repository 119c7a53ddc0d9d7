import pMap from 'p-map';
import { NO_PROJECT_FILES } from '../../config/project-files.ts';
import { hostOf } from '../../gateway/credentials.ts';
import { seconds } from '../../report/table.ts';
import { SwitchError, throwable, toSwitchError } from '../../result/errors.ts';
import { nearest } from '../../result/suggestion.ts';
import { type Agent, credentialOf, idOf, type Target } from '../../routing/target.ts';
import { execute } from '../../run/execute.ts';
import { distinctKeys, type Line, sameKey } from '../relay/line.ts';
import { listedModels } from '../relay/model-list.ts';
import { PROBE_PROMPT } from '../relay/probe.ts';
import { type RelaySurvey, survey } from '../relay/survey.ts';
import { prepareUnder, usableTargets } from '../standing.ts';
import { type Check, check, problem } from './check.ts';

// Some agents take a core and half a gigabyte to start.
const AGENTS_AT_ONCE = 2;

function checkRelay({ credential, spoken, absent, failure }: RelaySurvey, targets: Target[]): Check {
  const name = `relay ${hostOf(credential)}`;
  if (failure) return problem(name, failure);
  const lacking = [...new Set(targets.flatMap(({ protocol }) => (protocol && absent.has(protocol) ? protocol : [])))];
  const speaks = `accepts the key and speaks ${spoken.join(', ')}`;
  if (lacking.length === 0) return check(name, 'ok', speaks);
  return check(name, 'warn', `${speaks}, but not ${lacking.join(', ')}`, protocolsFix(spoken));
}

const protocolsFix = (spoken: string[]): string =>
  `route around it with: cli-switch config set gateway.protocols ${spoken.join(',')}`;

/** Null when the target's model answers, or can only be tried through the agent. */
async function faultOf({ protocol, model }: Target, relay: RelaySurvey | undefined): Promise<SwitchError | null> {
  if (!relay || !protocol) return null;
  const absence = relay.failure ? undefined : relay.absent.get(protocol);
  if (absence) return new SwitchError(absence.code, absence.message, protocolsFix(relay.spoken));
  return relay.failure ?? relay.ask(protocol, model);
}

async function checkModels(line: Line, relay: RelaySurvey, targets: Target[]): Promise<Check[]> {
  if (relay.failure) return [];
  const uses = new Map<string, Target[]>();
  for (const target of targets.filter(({ protocol }) => protocol && !relay.absent.has(protocol))) {
    const key = `${target.protocol} ${target.model}`;
    uses.set(key, [...(uses.get(key) ?? []), target]);
  }
  let listed: Promise<string[]> | undefined;
  const checkModel = async ([first, ...others]: Target[]): Promise<Check[]> => {
    if (!first) return [];
    const name = `model ${first.model}`;
    const distinct = (of: (target: Target) => string): string => [...new Set([first, ...others].map(of))].join(', ');
    const use = `${distinct(({ tier }) => tier)} for ${distinct(idOf)}`;
    const fault = await faultOf(first, relay);
    if (!fault) return [check(name, 'ok', `answers in ${first.protocol}; ${use}`)];
    const failed = problem(name, new SwitchError(fault.code, `${use}: ${fault.message}`, fault.hint));
    if (fault.code !== 'MODEL_NOT_FOUND') return [failed];
    // The list only improves the advice, and many relays have none.
    listed ??= listedModels(line, relay.credential).catch(() => []);
    const meant = nearest(
      first.model,
      (await listed).filter((id) => id !== first.model && /^[\w./:@-]+$/.test(id)),
    );
    // Another spelling of one agent's default model must not become every agent's model.
    const isOwn = first.modelSource.startsWith('agents.') || (meant && !first.modelSource.startsWith('gateway.'));
    const key = `${isOwn ? `agents.${idOf(first)}` : 'gateway'}.models.${first.tier}`;
    const fix = meant
      ? `the nearest that it lists is ${meant}: cli-switch config set ${key} ${meant}`
      : `pick one from \`cli-switch list models --live\`, then: cli-switch config set ${key} MODEL`;
    return [{ ...failed, fix }];
  };
  return (await Promise.all([...uses.values()].map(checkModel))).flat();
}

/** One read-only run, with nothing to fall back on. It is stored in `home`, to stay out of the user's history. */
async function runOnce(line: Line, { agent, tier }: Target, home: string): Promise<Check> {
  const { settings, redactor, signal, meter } = line;
  const { config } = settings;
  const { id } = agent.definition;
  const alone = {
    ...settings,
    config: { ...config, routing: { ...config.routing, fallback: [] }, gateway: { ...config.gateway, max_retries: 0 } },
  };
  const prepared = await prepareUnder(
    alone,
    {
      ...{ task: PROBE_PROMPT, agent: id, tier, signal },
      capability: 'explain',
      execution: ['single', 'in_place'],
      timeout: line.seconds,
    },
    redactor,
  );
  // Without the project's instructions and memory, which could set the agent to work.
  const bare = { ...alone, home, projectFiles: NO_PROJECT_FILES };
  const { data, error } = await execute({ ...prepared, settings: bare }, redactor);
  if (data) meter.add(data.usage);
  if (error) return problem(`live ${id}`, throwable(error));
  return check(`live ${id}`, 'ok', `${data?.route.model} answered in ${seconds(data?.duration_ms ?? 0)}`);
}

/** Runs the agent with its cheapest model that answers. */
async function checkAgent(line: Line, agent: Agent, relay: RelaySurvey | undefined, home: string): Promise<Check> {
  const faults: SwitchError[] = [];
  for (const target of usableTargets(agent, line.settings.config)) {
    const fault = await faultOf(target, relay);
    // A relay may turn down the bare probe and still serve the agent's own request.
    if (!fault || ('scope' in fault && fault.scope === 'request')) return runOnce(line, target, home);
    faults.push(fault);
  }
  return problem(`live ${agent.definition.id}`, faults[0] as SwitchError);
}

/** `agents` are those that passed the other checks. Gives one check for each of them, and those of their relays. */
export async function checkLive(
  line: Line,
  agents: Agent[],
  home: string,
): Promise<{ relays: Check[]; agents: Check[] }> {
  const usersOf = ({ credential }: Pick<RelaySurvey, 'credential'>): Agent[] =>
    agents.filter((agent) => sameKey(credential, agent.credential));
  const surveys = await Promise.all(
    distinctKeys(agents.map(credentialOf)).map((credential) => survey(line, credential, usersOf({ credential }))),
  );
  const relays = await Promise.all(
    surveys.map(async (relay) => {
      const targets = usersOf(relay).flatMap((agent) => usableTargets(agent, line.settings.config));
      return [checkRelay(relay, targets), ...(await checkModels(line, relay, targets))];
    }),
  );
  const relayOf = (agent: Agent): RelaySurvey | undefined => surveys.find((relay) => usersOf(relay).includes(agent));
  // Never rejects, so that every agent has ended before its folder is removed.
  const tryAgent = (agent: Agent): Promise<Check> =>
    checkAgent(line, agent, relayOf(agent), home).catch((thrown) =>
      problem(`live ${agent.definition.id}`, toSwitchError(thrown)),
    );
  const runs = await pMap(agents, tryAgent, { concurrency: AGENTS_AT_ONCE });
  line.signal.throwIfAborted();
  return { relays: relays.flat(), agents: runs };
}
