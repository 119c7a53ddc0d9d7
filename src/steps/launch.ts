import type { Access } from '../../generated/types.ts';
import type { Image, Launch } from '../agents/adapter.ts';
import { adapterFor } from '../agents/adapters.ts';
import { nativeExecutable } from '../catalog/installed-agents.ts';
import { paragraphs, prompt } from '../catalog/prompts.ts';
import type { Program } from '../process/supervise.ts';
import type { Target } from '../routing/target.ts';
import type { PrivateHome } from '../sandbox/private-home.ts';
import type { Connection } from './connection.ts';
import type { Run } from './run.ts';
import { placeProgram, type Site, type Surroundings } from './site.ts';
import { startFolder } from './start-folder.ts';

export type LaunchContext = Surroundings & Pick<Run, 'plan' | 'instructions' | 'web'>;

export const instructionsOf = (context: LaunchContext, briefing: string): string =>
  paragraphs(briefing, context.instructions);

export interface LaunchOrder {
  target: Target;
  prompt: string;
  /** Before the run's standing instructions. */
  briefing: string;
  access: Access;
  sessionId: string | null;
  images: Image[];
}

/** The exact command, environment and files with which an agent starts. */
export async function planLaunch(
  context: LaunchContext,
  site: Site,
  home: PrivateHome,
  { target, briefing, ...order }: LaunchOrder,
  { endpoint, env, writable }: Pick<Connection, 'endpoint' | 'env' | 'writable'>,
): Promise<{ launch: Launch; program: Program }> {
  const { definition, executable } = target.agent;
  if (!executable) throw new Error(`${definition.id} was routed to, but is not installed`);
  const { config } = context.settings;
  const startDir = startFolder(definition, site, home.home);
  const launch = adapterFor(definition).launch({
    prompt: order.prompt,
    access: order.access,
    sessionId: order.sessionId,
    images: order.images,
    instructions: paragraphs(
      instructionsOf(context, briefing),
      startDir !== site.cwd && prompt('started-elsewhere', { cwd: site.cwd }),
    ),
    model: target.model,
    effort: context.plan.route.effort,
    sandboxed: context.sandbox.kind !== 'none',
    root: site.root,
    cwd: site.cwd,
    startDir,
    home: home.home,
    materialDir: context.materialDir,
    endpoint,
    // Behind the proxy, the agent's one retry is for a cut stream.
    retries: endpoint?.proxied ? 1 : config.gateway.max_retries,
    web: context.web,
    mcpServers: definition.features?.includes('mcp') ? config.mcp_servers : {},
    extraArgs: config.agents[definition.id]?.args ?? [],
  });
  const bare = {
    command: nativeExecutable(definition, executable),
    args: launch.args,
    cwd: startDir,
    env: { ...env, ...launch.env },
  };
  return {
    launch,
    program: await placeProgram(context, site, bare, { home, writesWorkspace: order.access === 'edit', writable }),
  };
}
