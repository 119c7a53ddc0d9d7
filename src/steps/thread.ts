import type { Access, Role } from '../../generated/types.ts';
import { paragraphs } from '../catalog/prompts.ts';
import { type SwitchError, toSwitchError } from '../result/errors.ts';
import { type Attempt, decisiveError, isRouteFailure, type Lane, next } from '../routing/failover.ts';
import { idOf, routeKey, type Target } from '../routing/target.ts';
import { canResume, type Reply, runAgent, type Session } from './agent-step.ts';
import { describeActivity, recapInterruption, recapTurns, type Turn } from './recap.ts';
import { type Run, warn } from './run.ts';
import type { Site } from './site.ts';

/** What a thread has said and heard, in a form that another run can take up. */
export interface Memory {
  turns: Turn[];
  session: Session | null;
  /** How many of the turns, from the first, the session took part in. */
  heard: number;
}

export interface ThreadOptions {
  lane: Lane;
  role: Role;
  access: Access;
  briefing: string;
  candidate: string | null;
  memory?: Memory;
}

/** One agent's conversation. It survives a change of agent or model: the newcomer is told what went before. */
export class Thread {
  target: Target;
  readonly memory: Memory;
  /** Tools that the agent was refused. */
  readonly denied: string[] = [];
  toolUses = 0;
  readonly #run: Run;
  readonly #site: Site;
  readonly #options: ThreadOptions;

  constructor(run: Run, site: Site, options: ThreadOptions) {
    const { target, fallbacks } = options.lane;
    this.#run = run;
    this.#site = site;
    this.#options = options;
    this.memory = { session: null, heard: 0, ...options.memory, turns: [...(options.memory?.turns ?? [])] };
    this.target = [target, ...fallbacks].find((each) => !run.health.isResting(routeKey(each))) ?? target;
    if (this.target !== target)
      warn(run, 'ROUTE_SKIPPED', `${routeKey(target)} keeps failing, so ${routeKey(this.target)} was used`);
  }

  /** The higher tier that the strategy allows after this failed check, if any. */
  escalation(error: SwitchError): Target | null {
    return next(this.#options.lane, [{ target: this.target, error }]);
  }

  escalate(error: SwitchError): void {
    this.target = this.escalation(error) ?? this.target;
  }

  async send(
    request: string,
    round = 0,
    { role, access }: Pick<ThreadOptions, 'role' | 'access'> = this.#options,
  ): Promise<string> {
    const run = this.#run;
    const { workspace } = this.#site;
    // In the user's own checkout nothing is reverted; elsewhere the next agent starts clean.
    const revertible = access === 'edit' && workspace?.kind !== 'in_place' ? workspace : null;
    const before = revertible && this.#options.lane.fallbacks.length > 0 ? await revertible.snapshot() : null;
    const attempts: Attempt[] = [];
    let furthest = before;
    let interruptions = '';
    for (;;) {
      const { target } = this;
      const actions: string[] = [];
      try {
        const reply = await this.#attempt(paragraphs(request, interruptions), { role, round, access }, actions);
        run.health.succeeded(routeKey(target));
        this.memory.heard = this.memory.turns.push({ request, answer: reply.answer });
        this.memory.session = reply.session;
        this.denied.push(...reply.denied);
        return reply.answer;
      } catch (thrown) {
        const error = toSwitchError(thrown);
        if (isRouteFailure(error)) run.health.failed(routeKey(target));
        attempts.push({ target, error });
        const following = next(this.#options.lane, attempts);
        if (revertible && before && furthest) {
          const reached = await revertible.snapshot();
          if (reached !== before) furthest = reached;
          // When nobody finishes, the patch is the last work that anybody did.
          await revertible.restore(following ? before : furthest);
        }
        if (!following) throw isRouteFailure(error) ? decisiveError(attempts) : error;
        warn(run, 'FAILOVER', `${routeKey(target)} failed with ${error.code}, so ${routeKey(following)} took over`);
        interruptions = paragraphs(interruptions, recapInterruption(idOf(target), actions, revertible !== null));
        this.target = following;
      }
    }
  }

  #attempt(
    request: string,
    { access, ...label }: { role: Role; round: number; access: Access },
    actions: string[],
  ): Promise<Reply> {
    const { briefing, candidate } = this.#options;
    const { turns, session: last, heard } = this.memory;
    const session = last && canResume(last, this.target, this.#site) ? last : null;
    return runAgent(
      this.#run,
      this.#site,
      { ...label, candidate },
      {
        target: this.target,
        prompt: paragraphs(recapTurns(turns, session ? heard : 0), request),
        briefing,
        access,
        session,
        ready: this.#site.workspace?.start ?? Promise.resolve(),
        onActivity: (activity) => {
          if (activity.type === 'tool_use') this.toolUses += 1;
          const action = describeActivity(activity);
          if (action) actions.push(action);
        },
      },
    );
  }
}
