import prompts from '../../generated/registry/prompts.ts';

type PromptName =
  | 'edit'
  | 'read-only'
  | 'needs-edit'
  | 'review'
  | 'review-change'
  | 'output-schema'
  | 'repair'
  | 'tests-failed'
  | 'changes-requested'
  | 'memory'
  | 'memory-update'
  | 'started-elsewhere'
  | 'new-instructions'
  | 'plan';

// After a backslash, the braces are text.
const PLACEHOLDER = /(\\?)\{\{\s*([\w-]+)\s*\}\}/g;

export const placeholdersIn = (template: string): string[] =>
  [...template.matchAll(PLACEHOLDER)].flatMap(([, escaped, name = '']) => (escaped ? [] : name));

/** One pass, so that a value holding `{{name}}` stays text. */
export const fillTemplate = (template: string, values: Record<string, string>): string =>
  template.replace(PLACEHOLDER, (placeholder, escaped: string, name: string) => {
    if (escaped) return placeholder.slice(1);
    return Object.hasOwn(values, name) ? (values[name] ?? '') : placeholder;
  });

export const prompt = (name: PromptName, values: Record<string, string> = {}): string =>
  fillTemplate((prompts as Record<PromptName, string>)[name], values);

/** In a fence that nothing inside can close. */
export function fenced(text: string, language = ''): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}${text.endsWith('\n') ? '' : '\n'}${fence}`;
}

export const paragraphs = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n');
