/** 32-bit FNV-1a: the model stores these in place of feature names. */
export function hash(name: string): number {
  let state = 0x811c9dc5 | 0;
  for (let at = 0; at < name.length; at++) state = Math.imul(state ^ name.charCodeAt(at), 0x01000193);
  // Dropping two bits keeps the value a small integer, which the engine need not allocate.
  return state >>> 2;
}
