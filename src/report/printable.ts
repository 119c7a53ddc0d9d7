import { stripVTControlCharacters } from 'node:util';

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it removes
const CONTROL_CHARACTERS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Text from users and models must not drive the terminal that shows it. */
export const printable = (text: string): string => stripVTControlCharacters(text).replace(CONTROL_CHARACTERS, '');

export function oneLine(text: string, width: number): string {
  const line = printable(text.slice(0, width * 4))
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > width ? `${line.slice(0, width - 1)}…` : line;
}
