import type { ErrorCode, Tier } from '../../generated/types.ts';
import type { Config } from '../config/settings.ts';
import { RelayError } from '../gateway/relay-error.ts';
import type { SwitchError } from '../result/errors.ts';
import { TIERS } from '../result/vocabulary.ts';
import { type Needs, obstaclesTo } from './obstacles.ts';
import type { Ranked } from './ranking.ts';
import type { RouteRequest } from './request.ts';
import { type Agent, agentNamed, credentialOf, isGuess, routeKey, type Target, targetFor } from './target.ts';

/** Where one thread starts, and where it may go. */
export interface Lane {
  target: Target;
  fallbacks: Target[];
  /** The next higher tiers, when the strategy escalates. */
  escalations: Target[];
}

export interface Attempt {
  target: Target;
  error: SwitchError;
}

const CHECK_FAILURES: ErrorCode[] = ['TESTS_FAILED', 'REVIEW_REJECTED', 'OUTPUT_INVALID'];

const distinct = (targets: Target[], from: Target): Target[] =>
  targets.filter(
    (target, at) =>
      routeKey(target) !== routeKey(from) && targets.findIndex((other) => routeKey(other) === routeKey(target)) === at,
  );

function listedFallback(entry: string, from: Target, { agents, config }: RouteRequest): Target {
  const [name = '', ...rest] = entry.split('=');
  const agent = agentNamed(name.trim(), agents);
  const model = agent ? rest.join('=').trim() : entry;
  return targetFor(
    agent ?? from.agent,
    from.tier,
    config,
    model ? { model, modelSource: 'routing.fallback' } : undefined,
  );
}

const NEAREST_TIERS: Record<Tier, Tier[]> = {
  economy: ['standard', 'premium'],
  standard: ['premium', 'economy'],
  premium: ['standard', 'economy'],
};

/** A relay is known to serve what gateway.models names, so another tier's model there is a surer stand-in than the registry's. */
function surestTarget(agent: Agent, tier: Tier, config: Config): Target {
  const target = targetFor(agent, tier, config);
  if (!isGuess(target)) return target;
  const nearby = NEAREST_TIERS[tier].map((each) => targetFor(agent, each, config));
  return nearby.find(({ modelSource }) => modelSource.startsWith('gateway.models')) ?? target;
}

interface Pins {
  agent: boolean;
  escalates: boolean;
}

export function laneFrom(target: Target, pins: Pins, request: RouteRequest, ranking: Ranked[], needs: Needs): Lane {
  const { config } = request;
  const pinnedModel =
    target.modelSource === '--model' ? { model: target.model, modelSource: target.modelSource } : undefined;
  const usable = (each: Target): boolean => obstaclesTo(each, needs, config).length === 0;
  const standIn = request.options.tier || pinnedModel ? targetFor : surestTarget;
  const others = ranking
    .filter(({ eligible }) => eligible)
    .map((ranked) => standIn(ranked.target.agent, target.tier, config));
  const fallbacks = (config.routing.fallback?.map((entry) => listedFallback(entry, target, request)) ?? others)
    .filter((each) => !pins.agent || each.agent === target.agent)
    .map((each) => ({ ...each, ...pinnedModel }));
  const higher = pins.escalates && !pinnedModel ? TIERS.slice(TIERS.indexOf(target.tier) + 1) : [];
  const escalations = [target, ...fallbacks].flatMap(({ agent }) =>
    higher.map((tier) => targetFor(agent, tier, config)),
  );
  return {
    target,
    fallbacks: distinct(fallbacks.filter(usable), target),
    escalations: distinct(escalations.filter(usable), target),
  };
}

/** Whether what has failed so far shows that `candidate` would fail too. */
function isRuledOut(candidate: Target, attempts: Attempt[]): boolean {
  const source = credentialOf(candidate.agent)?.source;
  const onSameKey = attempts.filter(({ target }) => credentialOf(target.agent)?.source === source);
  const emptyAccount = onSameKey.filter(({ error }) => error.code === 'QUOTA_EXCEEDED');
  const onSameModel = onSameKey.filter(
    ({ target, error }) => target.model === candidate.model && error instanceof RelayError && error.scope === 'model',
  );
  return (
    attempts.some(({ target }) => routeKey(target) === routeKey(candidate)) ||
    onSameKey.some(
      ({ target, error }) =>
        error instanceof RelayError &&
        (error.scope === 'relay' || (error.scope === 'endpoint' && target.protocol === candidate.protocol)),
    ) ||
    // Two refusals through different agents are the account's or the model's, not a protocol's.
    (candidate.modelSource !== 'routing.fallback' && emptyAccount.length >= 2) ||
    onSameModel.filter(({ error }) => error.code !== 'GATEWAY_UNAVAILABLE').length >= 2 ||
    (onSameModel.length > 0 && onSameKey.filter(({ error }) => error.code === 'MODEL_NOT_FOUND').length >= 2) ||
    // A 5xx may be how a relay says that it cannot translate a protocol, so each protocol gets its turn.
    (onSameModel.length >= 2 && onSameModel.some(({ target }) => target.protocol === candidate.protocol))
  );
}

export function isRouteFailure(error: SwitchError): boolean {
  if (!(error instanceof RelayError)) return error.code === 'SANDBOX_UNAVAILABLE';
  return error.transient || error.scope === 'model' || error.scope === 'endpoint';
}

/** Where a thread goes after the last of `attempts`: up a tier for failed checks, sideways for a failing route, or nowhere. */
export function next(lane: Lane, attempts: Attempt[]): Target | null {
  const last = attempts.at(-1);
  if (!last) return lane.target;
  const { target, error } = last;
  if (CHECK_FAILURES.includes(error.code)) {
    return (
      lane.escalations.find(
        ({ agent, tier, model }) =>
          agent === target.agent && model !== target.model && TIERS.indexOf(tier) > TIERS.indexOf(target.tier),
      ) ?? null
    );
  }
  if (!isRouteFailure(error)) return null;
  // A thread that has moved up keeps its tier while any agent can serve it.
  const peers = lane.escalations.filter(({ tier }) => tier === attempts[0]?.target.tier);
  return [...peers, lane.target, ...lane.fallbacks].find((candidate) => !isRuledOut(candidate, attempts)) ?? null;
}

/** The first failure to act on: a protocol or a model that was only assumed says less than what came after it. */
export function decisiveError(attempts: Attempt[]): SwitchError | undefined {
  const spoken = attempts.filter(({ error }) => error.code !== 'GATEWAY_INCOMPATIBLE');
  const served = spoken.filter(({ target, error }) => error.code !== 'MODEL_NOT_FOUND' || !isGuess(target));
  return (served[0] ?? spoken[0] ?? attempts[0])?.error;
}
