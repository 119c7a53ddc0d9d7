import type { Capability, Tier, Workflow } from '../../generated/types.ts';
import { CAPABILITIES } from '../catalog/registry.ts';
import { SwitchError } from '../result/errors.ts';
import { type Lane, laneFrom } from './failover.ts';
import type { Needs } from './obstacles.ts';
import { type Ranked, rankAgents } from './ranking.ts';
import type { RouteRequest } from './request.ts';
import { type Agent, requireAgent } from './target.ts';

/** Who does what. */
export interface Team {
  /** In a handoff, in turn; under orchestrator, side by side; else just one. */
  members: Lane[];
  /** A handoff's read-only first step, when no agents are named. */
  planner: Lane | null;
  reviewer: Lane | null;
  /** The agents considered for the lead. */
  ranking: Ranked[];
  obstacles: SwitchError[];
}

interface Brief {
  capability: Capability;
  tier: Tier;
  workflow: Workflow[];
  escalates: boolean;
  needs: Needs;
}

const DEFAULT_COMPETITORS = 2;
const DEFAULT_REVIEWERS = 3;

export function chooseTeam(request: RouteRequest, { capability, tier, workflow, escalates, needs }: Brief): Team {
  const { options, agents } = request;
  const obstacles: SwitchError[] = [];

  function lane(ranking: Ranked[], agent: Agent | undefined, pinned: boolean, escalating = false): Lane {
    const ranked = ranking.find(({ target }) => target.agent === agent) ?? ranking[0];
    if (!ranked) throw new Error('the registry has no agents');
    obstacles.push(...ranked.obstacles);
    return laneFrom(ranked.target, { agent: pinned, escalates: escalating }, request, ranking, needs);
  }

  const named = options.agents
    ?.flatMap((list) => list.split(','))
    .map((name) => requireAgent(name.trim(), agents, '--agents'));
  if (named && options.agent)
    throw new SwitchError('USAGE', '--agent and --agents cannot be combined', 'name the agents in --agents');
  const plans = workflow.includes('handoff') && !named;
  // The planner has done the hard part.
  const ranking = rankAgents(
    request,
    capability,
    plans && tier === 'premium' && !options.tier ? 'standard' : tier,
    needs,
  );
  const usable = options.agent ? [] : ranking.filter(({ eligible }) => eligible).map(({ target }) => target.agent);
  const pool = named ?? usable;
  const wanted = capability === 'review_code' ? DEFAULT_REVIEWERS : DEFAULT_COMPETITORS;
  const size = options.reviewers ?? named?.length ?? (workflow.includes('orchestrator') ? wanted : 1);
  // Unless they are named, the two best agents share the work: the rest may lack a model on this relay.
  const turn = named ? pool.length : Math.min(pool.length, DEFAULT_COMPETITORS);
  const members = Array.from({ length: size }, (_, at) =>
    lane(ranking, pool[at % turn], Boolean(named ?? options.agent), escalates),
  );

  // --model is the writer's; the others pick their own, unless it is the only model that the user gave.
  const hasTierModels = Object.keys(request.config.gateway.models).length > 0;
  const aside = (agent: string | undefined, model: boolean): RouteRequest => ({
    ...request,
    preset: undefined,
    options: { agent, model: model ? options.model : undefined },
  });
  const planner = plans
    ? lane(
        rankAgents(aside(options.agent, !hasTierModels), 'analyze', 'premium', needs),
        undefined,
        options.agent !== undefined,
      )
    : null;

  let reviewer: Lane | null = null;
  if (
    CAPABILITIES[capability].access === 'edit' &&
    (workflow.includes('write_review') || workflow.includes('orchestrator'))
  ) {
    const reviewTier =
      options.tier ??
      request.config.routing.capability_tier_override.review_code ??
      (tier === 'economy' ? 'standard' : tier);
    const chosen = options.reviewer ? requireAgent(options.reviewer, agents, '--reviewer') : undefined;
    const reviewers = rankAgents(aside(undefined, !hasTierModels), 'review_code', reviewTier, needs);
    const writer = members.at(-1)?.target.agent;
    const other = reviewers.find(({ eligible, target }) => eligible && target.agent !== writer)?.target.agent;
    reviewer = lane(reviewers, chosen ?? other ?? writer, chosen !== undefined);
  }
  return {
    members,
    planner,
    reviewer,
    ranking,
    obstacles: obstacles.filter((error, at) => obstacles.findIndex(({ message }) => message === error.message) === at),
  };
}
