import type { Usage } from '../../generated/types.ts';
import { SwitchError } from '../result/errors.ts';
import { addUsage, NO_USAGE, totalTokens } from '../result/usage.ts';

export interface Caps {
  dollars?: number;
  tokens?: number;
}

/** Counts what is spent against caps. A step's meter feeds its run's, and a run's its batch's. */
export class Meter {
  usage: Usage = NO_USAGE;
  readonly #caps: Caps;
  readonly #parent: Meter | undefined;
  #uncounted = false;

  constructor(caps: Caps = {}, parent?: Meter) {
    this.#caps = caps;
    this.#parent = parent;
  }

  /** Its own caps, else those above it. */
  get caps(): Caps {
    return {
      dollars: this.#caps.dollars ?? this.#parent?.caps.dollars,
      tokens: this.#caps.tokens ?? this.#parent?.caps.tokens,
    };
  }

  add(usage: Usage): void {
    this.usage = addUsage(this.usage, usage);
    this.#parent?.add(usage);
  }

  /** A whole reply came without usage, so no cap can be kept. */
  addUncounted(): void {
    this.#uncounted = true;
    this.#parent?.addUncounted();
  }

  /** Throws when no new request may start. */
  check(): void {
    const { dollars, tokens } = this.#caps;
    const spent = this.usage.cost_usd ?? 0;
    const used = totalTokens(this.usage);
    if (dollars !== undefined && spent >= dollars)
      throw new SwitchError(
        'BUDGET_EXCEEDED',
        `$${spent} is spent, of a budget of $${dollars}`,
        'raise --budget, or narrow the task',
      );
    if (tokens !== undefined && used >= tokens)
      throw new SwitchError(
        'BUDGET_EXCEEDED',
        `${used} tokens are used, of a cap of ${tokens}`,
        'raise --max-tokens, or narrow the task',
      );
    if (this.#uncounted && (dollars ?? tokens) !== undefined) {
      throw new SwitchError(
        'BUDGET_EXCEEDED',
        'the relay reports no usage, so the cap cannot be kept',
        'turn on usage reporting in the relay, or run without a cap',
      );
    }
    this.#parent?.check();
  }
}
