import type { RunResult } from '../../../generated/types.ts';
import { run } from '../../run/entry.ts';
import { followable } from '../../run/follow-up.ts';
import type { RunRequest } from '../../run/request.ts';
import type { Prompt } from './prompt.ts';
import type { TurnView } from './updates.ts';

export const MODES = {
  auto: { name: 'Auto', description: 'The task decides whether files may change.', request: {} },
  ask: { name: 'Ask', description: 'No file changes.', request: { read_only: true } },
  edit: { name: 'Edit', description: 'Every task may change files.', request: { capability: 'write_code' } },
} satisfies Record<string, { name: string; description: string; request: RunRequest }>;

/** One conversation in an editor: each prompt is a run that follows up the one before. */
export class Session {
  mode: keyof typeof MODES = 'auto';
  readonly cwd: string;
  /** Never rejects. */
  idle: Promise<unknown> = Promise.resolve();
  readonly #fixed: RunRequest;
  #cancellation = new AbortController();
  #lastRunId: string | undefined;

  constructor(fixed: RunRequest, cwd: string) {
    this.#fixed = fixed;
    this.cwd = cwd;
  }

  /** Waits its turn: an editor may send the next prompt while a cancelled one is still saving its patch. */
  send({ task, material, images }: Prompt, view: TurnView, ending: AbortSignal): Promise<RunResult> {
    const signal = AbortSignal.any([ending, this.#cancellation.signal]);
    const request = { ...MODES[this.mode].request, ...this.#fixed, cwd: this.cwd, task, material, signal };
    const turn = this.idle.then(async () => {
      const result = await run({ ...request, attached: { images }, resume: this.#lastRunId, onEvent: view.onEvent });
      this.#lastRunId = followable(result) ?? this.#lastRunId;
      view.finish(result);
      return result;
    });
    // Holds no result: editors leave their sessions open.
    this.idle = Promise.allSettled([turn]).then(() => {});
    return turn;
  }

  cancel(): void {
    this.#cancellation.abort();
    this.#cancellation = new AbortController();
  }
}
