import { readFileSync, realpathSync } from 'node:fs';
import satisfies from 'semver/functions/satisfies.js';
import { nativeExecutable } from '../../catalog/installed-agents.ts';
import type { Config } from '../../config/settings.ts';
import { attempt } from '../../history/folders.ts';
import { OutputTail } from '../../process/output-tail.ts';
import { supervise } from '../../process/supervise.ts';
import { oneLine } from '../../report/printable.ts';
import { messageOf, SwitchError } from '../../result/errors.ts';
import { type Agent, targetFor } from '../../routing/target.ts';
import { createPrivateHome } from '../../sandbox/private-home.ts';
import { placeProgram, type Surroundings } from '../../steps/site.ts';
import { obstacleTo } from '../standing.ts';
import { type Check, check, problem } from './check.ts';

const CANNOT_EXECUTE = [126, 127];

export interface Installation {
  agent: Agent;
  version: string | null;
  /** Why it is missing or does not start. */
  failure: SwitchError | null;
  /** The version is its npm package's word. */
  unstarted?: true;
}

/** Some agents take a second to print their version. Null unless it comes from an npm package of a tested one. */
function readInstallation(agent: Agent): Installation | null {
  const { executable, definition } = agent;
  const folder = executable && /^.*\/node_modules\/(@[^/]+\/)?[^/]+\//.exec(realpathSync(executable))?.[0];
  const version = folder && attempt(() => JSON.parse(readFileSync(`${folder}package.json`, 'utf8')).version);
  if (!definition.tested_versions || !satisfies(version, definition.tested_versions)) return null;
  return { agent, version, failure: null, unstarted: true };
}

/** Starts the agent as a run would, in the sandbox and a fresh HOME, and only asks for its version. */
export async function inspectInstallation(
  agent: Agent,
  surroundings: Surroundings,
  { signal, seconds }: { signal: AbortSignal; seconds: number },
): Promise<Installation> {
  const { definition, executable } = agent;
  const { config } = surroundings.settings;
  if (!executable)
    return { agent, version: null, failure: obstacleTo(targetFor(agent, 'standard', config), config) ?? null };
  const { scratchDir, materialDir: folder, redactor } = surroundings;
  const [stdout, stderr] = [new OutputTail(1000), new OutputTail(300)];
  const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const program = await placeProgram(
    surroundings,
    { root: folder, cwd: folder, workspace: null },
    { command: nativeExecutable(definition, executable), args: ['--version'], cwd: folder, env: {} },
    { home: createPrivateHome(scratchDir, folder), writesWorkspace: false },
  );
  const ending = await supervise(program, {
    stdin: '',
    signal: AbortSignal.any([signal, deadline]),
    onStdout: stdout.add,
    onStderr: stderr.add,
  }).catch(messageOf);
  signal.throwIfAborted();
  const said = `${stdout.read(redactor)}\n${stderr.read(redactor)}`;
  if (ending === 0) return { agent, version: /\d+\.\d+\.\d+/.exec(said)?.[0] ?? null, failure: null };
  // An agent of the user's own need not know the flag.
  const started = typeof ending !== 'string' && !CANNOT_EXECUTE.includes(ending ?? 0) && !said.includes('bwrap:');
  if (started && !definition.tested_versions) return { agent, version: null, failure: null };
  const cause = deadline.aborted ? `no answer in ${seconds} s` : typeof ending === 'string' ? ending : `exit ${ending}`;
  const failure = new SwitchError(
    'AGENT_NOT_FOUND',
    `${executable} --version failed (${cause})${said.trim() && `: ${oneLine(said, 400)}`}`,
    `install it again${definition.install ? ` with \`${definition.install}\`` : ''}; if it starts by hand, add the folders that it needs to sandbox.read_paths`,
  );
  return { agent, version: null, failure };
}

/** Starts those that `mustStart`. When one of them fails, runs would rest on the others, so these are started too. */
export async function inspectAll(
  agents: Agent[],
  mustStart: Agent[],
  inspect: (agent: Agent) => Promise<Installation>,
): Promise<Installation[]> {
  const found = await Promise.all(
    agents.map((agent) => (!mustStart.includes(agent) && readInstallation(agent)) || inspect(agent)),
  );
  if (!found.some(({ agent, failure }) => failure && mustStart.includes(agent))) return found;
  return Promise.all(found.map((each) => (each.unstarted ? inspect(each.agent) : each)));
}

/** `needed`: its absence is a fault, not a choice. */
export function checkInstallation(
  { agent, version, failure, unstarted }: Installation,
  config: Config,
  needed: boolean,
): Check {
  const { id, install, tested_versions: tested } = agent.definition;
  const name = `agent ${id}`;
  if (failure && !agent.executable && !needed && !config.agents[id]?.path)
    return { ...check(name, 'skip', 'not installed', install ?? null), code: failure.code };
  if (failure) return problem(name, failure);
  const found = `${version ?? 'an unknown version'} at ${agent.executable}`;
  if (unstarted) return check(name, 'ok', `${found}; not started without --agent ${id}`);
  if (!tested) return check(name, 'ok', `${found}; no version of it is tested`);
  if (version && satisfies(version, tested)) return check(name, 'ok', found);
  const pinned = install?.startsWith('npm ') ? `: ${install}@'${tested}'` : '';
  const fix = `try it with cli-switch doctor --live; if that fails, install a tested version${pinned}`;
  return check(name, 'warn', `${found}; the tested versions are ${tested}`, fix);
}
