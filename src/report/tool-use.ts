import type { ForeignJson } from '../result/foreign-json.ts';

const KINDS = [
  [/web|fetch/i, 'fetch'],
  [/bash|shell|exec|command/i, 'execute'],
  [/edit|^write|patch|replace|file_change/i, 'edit'],
  [/grep|glob|search|list/i, 'search'],
  [/read|view/i, 'read'],
] as const;

/** What a tool does, going by the name that its agent gives it. */
export const kindOfTool = (tool: string) => KINDS.find(([pattern]) => pattern.test(tool))?.[1] ?? 'other';

/** A tool call as a person would name it, such as `Bash npm test`. */
export function describeToolUse(tool: string, input: ForeignJson): string {
  const subject =
    input?.command ??
    input?.cmd ??
    input?.file_path ??
    input?.filePath ??
    input?.pattern ??
    input?.path ??
    input?.query ??
    input?.url;
  return subject === undefined ? tool : `${tool} ${subject}`;
}
