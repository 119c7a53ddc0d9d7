import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SwitchError } from '../result/errors.ts';
import type { AnswerFormat } from '../validation/answer.ts';
import type { Workspace } from '../workspace/workspace.ts';

const DIFF_START = /^(diff --git |--- .*\n\+\+\+ .*\n@@)/m;

export const holdsDiff = (answer: string): boolean => DIFF_START.test(answer);

/** Checking such an answer applies it. */
export function diffFormat(workspace: Workspace, scratchDir: string): AnswerFormat<null> {
  return {
    instruction:
      'Your last message must be one unified diff that `git apply` accepts, with paths from the project root.',
    async check(answer) {
      // A fence inside a diff starts with a space, + or -, so only the answer's own match.
      const blocks = answer
        .split(/^`{3,}.*\n?/m)
        .filter(holdsDiff)
        .map((block) => block.slice(block.search(DIFF_START)).replace(/\n*$/, '\n'));
      if (blocks.length === 0) return { problems: 'it holds no unified diff' };
      const file = join(scratchDir, 'answer.patch');
      writeFileSync(file, blocks.join(''));
      try {
        await workspace.applyPatch(file);
        return { value: null };
      } catch (thrown) {
        if (thrown instanceof SwitchError && thrown.code !== 'INTERNAL') return { problems: thrown.message };
        throw thrown;
      }
    },
  };
}
