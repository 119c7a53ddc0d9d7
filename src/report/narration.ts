import type { RunData, RunEvent } from '../../generated/types.ts';
import { answerText } from './run-text.ts';

/** What one run says to a person who watches it, each thing once. */
export class Narration {
  // A reviewer answers in JSON, which the result puts into words.
  readonly #reviews = new Set<number | null>();
  #last = '';

  /** Takes every event. Empty unless it is a message for the person. */
  messageIn(event: RunEvent): string {
    if (event.type === 'step_started' && event.role === 'review') this.#reviews.add(event.step_id);
    if (event.type !== 'text' || this.#reviews.has(event.step_id)) return '';
    this.#last = event.text;
    return event.text;
  }

  /** Empty when the last message was the answer. */
  unsaidAnswer(data: RunData): string {
    const answer = answerText(data).trim();
    return answer === this.#last.trim() ? '' : answer;
  }
}
