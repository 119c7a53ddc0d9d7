/** JSON from an agent or a relay: any field may be missing, so read it with `?.`. */
// biome-ignore lint/suspicious/noExplicitAny: its shape is another program's to change
export type ForeignJson = any;

export function parseForeignJson(text: string): ForeignJson {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
