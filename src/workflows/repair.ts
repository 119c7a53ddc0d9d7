import { paragraphs, prompt } from '../catalog/prompts.ts';
import { SwitchError } from '../result/errors.ts';
import type { Thread } from '../steps/thread.ts';
import type { AnswerFormat } from '../validation/answer.ts';

const MOST_REPAIRS = 2;

/** Checks an answer, and asks the agent again while it does not fit. Repairs are read-only, so what was tested stays as it is. */
export async function validated<Value>(
  thread: Thread,
  first: string,
  format: AnswerFormat<Value>,
): Promise<{ answer: string; value: Value }> {
  let answer = first;
  for (let repairs = 0; ; repairs++) {
    const checked = await format.check(answer);
    if ('value' in checked) return { answer, value: checked.value };
    const error = new SwitchError(
      'OUTPUT_INVALID',
      `the answer could not be used after ${repairs + 1} tries: ${checked.problems}`,
      'try a higher --tier, or a simpler schema',
    );
    if (repairs === MOST_REPAIRS) throw error;
    thread.escalate(error);
    answer = await thread.send(
      paragraphs(prompt('repair', { problems: checked.problems }), format.instruction),
      repairs + 1,
      { role: 'repair', access: 'read_only' },
    );
  }
}
