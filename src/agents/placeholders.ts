export const PLACEHOLDER_NAMES = [
  'prompt',
  'prompt_file',
  'model',
  'effort',
  'base_url',
  'origin',
  'key',
  'key_file',
  'headers',
  'headers_json',
  'root',
  'cwd',
  'home',
  'material_dir',
  'image',
  'session',
  'mcp_file',
] as const;

export type PlaceholderValues = Partial<Record<(typeof PLACEHOLDER_NAMES)[number], string>>;

const PLACEHOLDER = /\{\{\s*([\w-]+)\s*(\|\s*json\s*)?\}\}/g;

export const placeholdersOf = (template: string): string[] =>
  [...template.matchAll(PLACEHOLDER)].map(([, name = '']) => name);

/** In one pass, so that a value stays text. Null when one has no value; `{{name | json}}` always has one. */
export function fill(template: string, values: PlaceholderValues): string | null {
  let complete = true;
  const filled = template.replace(PLACEHOLDER, (_, name: keyof PlaceholderValues, asJson?: string) => {
    if (asJson) return JSON.stringify(values[name] ?? '');
    complete &&= Boolean(values[name]);
    return values[name] ?? '';
  });
  return complete ? filled : null;
}
