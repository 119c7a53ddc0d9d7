import { printable } from './printable.ts';

// The runner's commands are these words, or start with these verbs. `::std::move` and `::first-line` are somebody's code.
const LINE_COMMAND =
  /((?:^|\n)[^\S\n]*)(?=::(?:(?:error|warning|notice|debug|echo|group|endgroup)(?![\w(])|(?:add|remove|set|save|stop|internal)-))/gi;
// GitHub's older form, and Azure's, count anywhere in a line. A shell's `${name##[a-z]}` is neither.
const INLINE_COMMAND = /##(?:vso)?(?=\[[a-z]{3})/gi;
const UNSAFE_IN_JSON = /#(?=#(?:vso)?\[)|[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/gi;

/** Text that neither a terminal nor a CI runner obeys. Used everywhere: a container cannot tell who reads its output. */
export const logText = (text: string): string =>
  printable(text).replace(LINE_COMMAND, '$1\\').replace(INLINE_COMMAND, '$&\\');

/** The same for JSON, which still parses to exactly the value. */
export const logJson = (value: unknown, indent = 2): string =>
  JSON.stringify(value, null, indent).replace(
    UNSAFE_IN_JSON,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
