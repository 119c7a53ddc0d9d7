import type { ForeignJson } from '../result/foreign-json.ts';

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
