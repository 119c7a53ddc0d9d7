import type { Activity, Final } from '../agents/adapter.ts';
import { adapterFor } from '../agents/adapters.ts';
import { withCost } from '../gateway/cost.ts';
import { OutputTail } from '../process/output-tail.ts';
import { type Program, supervise } from '../process/supervise.ts';
import { SwitchError } from '../result/errors.ts';
import { addTokens, NO_USAGE, type Tokens } from '../result/usage.ts';
import type { Target } from '../routing/target.ts';
import { SANDBOX_HINT } from '../sandbox/detect.ts';
import { createPrivateHome, writeHomeFiles } from '../sandbox/private-home.ts';
import { connect } from './connection.ts';
import { instructionsOf, type LaunchOrder, planLaunch } from './launch.ts';
import { type ActiveStep, type Run, runStep, type StepLabel, warn } from './run.ts';
import type { Site } from './site.ts';
import { holdsConfigOf, requireNothingStray, startFolder } from './start-folder.ts';
import { readTranscript, reinstructed, type Transcript } from './transcript.ts';
import { requireSuccess } from './verdict.ts';
import { watchAgent } from './watch-agent.ts';

/** An agent's native conversation. */
export interface Session {
  agent: string;
  id: string;
  transcript: Transcript;
  /** What the agent had reported by the end of its last turn. */
  reported: Tokens;
}

// In the transcript of an agent that would go back to working where its conversation began.
const BEGAN_IN = '.conversation-folder';

/** Whether the agent can take the conversation up itself, or must be told what went before. */
export function canResume({ agent, transcript }: Session, { agent: { definition } }: Target, site: Site): boolean {
  if (agent !== definition.id) return false;
  if (adapterFor(definition).resumesAnywhere) return true;
  return transcript[BEGAN_IN]?.toString() === site.cwd && !holdsConfigOf(definition, site);
}

export interface AgentTurn extends Omit<LaunchOrder, 'sessionId' | 'images'> {
  session: Session | null;
  /** Until this settles, the agent may start but not act. */
  ready: Promise<unknown>;
  onActivity(activity: Activity): void;
}

export interface Reply {
  answer: string;
  denied: string[];
  session: Session | null;
}

/** Without it, every command would fail and the agent would still report success. */
async function requireOwnSandbox(run: Run, { signal }: ActiveStep, probe: Program, name: string): Promise<void> {
  const output = new OutputTail(300);
  if ((await supervise(probe, { stdin: '', signal, onStdout: output.add, onStderr: output.add })) === 0) return;
  throw new SwitchError(
    'SANDBOX_UNAVAILABLE',
    `${name} can be kept read-only only by a sandbox, and neither its own nor cli-switch's starts here: ${output.read(run.redactor)}`,
    `${SANDBOX_HINT}, or use --agent claude-code`,
  );
}

function countReportedUsage(
  run: Run,
  step: ActiveStep,
  { target, session }: AgentTurn,
  { tokens, cumulative }: Final,
): void {
  if (!tokens) return;
  const own = cumulative && session ? addTokens(tokens, session.reported, -1) : tokens;
  const usage = withCost(own, { model: target.model, prices: run.settings.config.prices, oneRequest: false });
  step.meter.add(usage);
  step.emit({ type: 'usage', usage });
}

/** One execution of an agent, in a HOME of its own so that nothing it plants there reaches the next. */
export function runAgent(run: Run, site: Site, label: StepLabel, turn: AgentTurn): Promise<Reply> {
  const { target, session, ready } = turn;
  const { definition, credential } = target.agent;
  const { config } = run.settings;
  return runStep(run, label, { target }, async (step) => {
    if (credential instanceof SwitchError) throw credential;
    step.meter.check();
    ready.catch(step.fail);
    const adapter = adapterFor(definition);
    const hasMcp = definition.features?.includes('mcp');
    if (!hasMcp && Object.keys(config.mcp_servers).length > 0)
      warn(run, 'MCP_UNSUPPORTED', `${definition.name} gets none of the tools in mcp_servers`);
    const home = createPrivateHome(run.scratchDir, site.root);
    const connection = await connect(run, step, target, credential, { home: home.home, ready });
    const { proxy } = connection;
    const startDir = startFolder(definition, site, home.home);
    const observation = await (async () => {
      const images = label.round === 0 && label.role !== 'repair' ? run.images : [];
      const { launch, program } = await planLaunch(
        run,
        site,
        home,
        { ...turn, images, sessionId: session?.id ?? null },
        connection,
      );
      const transcript = session && reinstructed(session.transcript, adapter, instructionsOf(run, turn.briefing));
      writeHomeFiles(home.home, { ...transcript, ...launch.files });
      if (launch.sandboxProbe)
        await requireOwnSandbox(run, step, { ...program, args: launch.sandboxProbe }, definition.name);
      const onActivity = (activity: Activity): void => {
        step.emit(activity);
        turn.onActivity(activity);
      };
      return watchAgent(run, step, program, { stdin: launch.stdin, reader: adapter.createReader(), proxy, onActivity });
    })().finally(connection.close);

    step.record.model = proxy?.modelSeen ?? target.model;
    if (!proxy && observation.final) countReportedUsage(run, step, turn, observation.final);
    step.signal.throwIfAborted();
    const final = requireSuccess(observation, target, credential, proxy, run);
    if (startDir !== site.cwd) requireNothingStray(definition, startDir);
    const id = definition.features?.includes('resume') ? observation.sessionId : null;
    return {
      answer: final.text,
      denied: final.denied ?? [],
      session: id
        ? {
            agent: definition.id,
            id,
            transcript: {
              ...readTranscript(home.home, adapter.transcriptDirs),
              ...(!adapter.resumesAnywhere && { [BEGAN_IN]: Buffer.from(startDir) }),
            },
            reported: final.tokens ?? NO_USAGE,
          }
        : null,
    };
  });
}
