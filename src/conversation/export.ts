import { paragraphs } from '../catalog/prompts.ts';
import type { FoundRun } from '../history/stored-run.ts';
import { runMarkdown } from '../report/markdown.ts';
import { markdownCode, markdownProse } from '../report/markdown-text.ts';

/** Each request, and what came of it under the agents and models that ran. */
export function conversationMarkdown(runs: FoundRun[]): string {
  const [first] = runs;
  const turns = runs.flatMap(({ task, result }, at) => [
    `## Request ${at + 1}`,
    markdownProse(task),
    runMarkdown(result, { title: `Turn ${at + 1}` }).trimEnd(),
  ]);
  return paragraphs(
    `# Conversation ${markdownCode(first?.result.data?.conversation_id ?? '')}`,
    first?.parent_run_id && '*Its earlier turns are no longer stored.*',
    ...turns,
  );
}
