capability: explain
task: >-
  Explain how retry.mjs chooses its delays. How many milliseconds does it wait in total when every attempt fails?
  End your answer with a line of the form "ANSWER: number".
files:
  retry.mjs: |
    import { setTimeout as sleep } from 'node:timers/promises';

    export async function retry(action) {
      for (let attempt = 1; ; attempt++) {
        try {
          return await action();
        } catch (error) {
          if (attempt === 5) throw error;
          await sleep(Math.min(70 * 2 ** attempt, 600));
        }
      }
    }
check: |
  grep 'ANSWER' "$ANSWER_FILE" | tail -n 1 | grep -Eq 'ANSWER[^0-9]*1,?580[^0-9]*$'
