/** Each file's part of a run's patch, in the order of its changed files. A file that became a link has two parts under one header. */
export function partsOf(patch: string): string[] {
  const parts = new Map<string, string>();
  for (const part of patch.split(/(?<=\n)(?=diff --git )/)) {
    const header = part.slice(0, part.indexOf('\n'));
    parts.set(header, (parts.get(header) ?? '') + part);
  }
  return [...parts.values()];
}
