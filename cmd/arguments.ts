import parse from 'yargs-parser';
import { SwitchError } from '../src/result/errors.ts';
import { nearest, suggest } from '../src/result/suggestion.ts';
import { findName } from '../src/result/vocabulary.ts';
import { flagsOf, positionalsOf, spellingOf, wordsOf } from './catalog.ts';
import type { Command, Flag } from './command.ts';

const LOOKS_LIKE_FLAG = /^--?[a-z][\w-]*(=|$)/i;

function readFlag(name: string, flag: Flag, given: unknown, help: string): unknown {
  if (flag.type === 'boolean') return given;
  const values = [given].flat().map((value) => {
    if (typeof value !== 'string' || value === '' || LOOKS_LIKE_FLAG.test(value))
      throw new SwitchError('USAGE', `--${name} needs a value`, help);
    if (!flag.choices || flag.type === 'list') return value;
    const choice = findName(value, flag.choices);
    if (!choice) throw new SwitchError('USAGE', `--${name} cannot be "${value}"`, suggest(value, flag.choices));
    return choice;
  });
  return flag.type === 'list' ? values : values.at(-1);
}

function readPositionals(command: Command, words: string[], help: string): Record<string, unknown> {
  const args: Record<string, unknown> = {};
  for (const { name, required, rest } of positionalsOf(command)) {
    if (required && words.length === 0)
      throw new SwitchError('USAGE', `${name} is missing`, `usage: cli-switch ${command.syntax}`);
    args[name] = rest ? words.splice(0) : words.shift();
  }
  if (words.length > 0) throw new SwitchError('USAGE', `unexpected argument "${words[0]}"`, help);
  return args;
}

/** The parser reads any value but `true` as false, so `--dry-run=yes` would start a run. */
function refuseValuesOfSwitches(flags: Record<string, Flag>, argv: string[]): void {
  for (const word of argv) {
    if (word === '--') return;
    const [, name = '', value] = /^--([\w-]+)=(.*)$/s.exec(word) ?? [];
    if (flags[name]?.type === 'boolean' && value !== 'true' && value !== 'false')
      throw new SwitchError('USAGE', `--${name} takes no value`, `write --${name} or --no-${name}`);
  }
}

/** In `run "fix it" --verify make test`, `test` would join the task, and `make` alone would pass for the tests. */
function refuseScatteredWords(words: string[], argv: string[]): void {
  const line = `\0${argv.join('\0')}\0`;
  if (line.includes(`\0${words.join('\0')}\0`)) return;
  const stray = words.find((_, at) => !line.includes(`\0${words.slice(0, at + 1).join('\0')}\0`));
  if (stray === undefined) return;
  throw new SwitchError(
    'USAGE',
    `unexpected argument "${stray}" after an option`,
    'put a value that has spaces in quotes, and repeat an option for each of its values',
  );
}

export function parseArguments(command: Command, argv: string[]): Record<string, unknown> {
  const flags = flagsOf(command);
  const names = Object.keys(flags);
  const withValues = names.filter((name) => flags[name]?.type !== 'boolean');
  const help = `see: cli-switch ${wordsOf(command).join(' ')} --help`;
  const {
    _: words,
    '--': literal = [],
    ...given
  } = parse.detailed(argv, {
    boolean: names.filter((name) => flags[name]?.type === 'boolean'),
    string: withValues,
    narg: Object.fromEntries(withValues.map((name) => [name, 1])),
    configuration: {
      'unknown-options-as-args': true,
      'camel-case-expansion': false,
      'dot-notation': false,
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'short-option-groups': false,
      'populate--': true,
      'nargs-eats-options': true,
    },
  }).argv;
  const unknown =
    words
      .map(String)
      .find((word) => LOOKS_LIKE_FLAG.test(word))
      ?.split('=')[0] ??
    Object.keys(given)
      .filter((name) => !flags[name])
      .map((name) => `--${name}`)[0];
  if (unknown) {
    const meant = nearest(
      unknown,
      Object.entries(flags)
        .map(([name, flag]) => spellingOf(name, flag))
        .concat('--help'),
    );
    throw new SwitchError('USAGE', `unknown option ${unknown}`, meant ? `did you mean ${meant}?` : help);
  }
  refuseValuesOfSwitches(flags, argv);
  const restAt = positionalsOf(command).findIndex(({ rest }) => rest);
  if (restAt >= 0) refuseScatteredWords(words.slice(restAt).map(String), argv);
  const args = readPositionals(command, [...words, ...literal].map(String), help);
  for (const [name, flag] of Object.entries(command.flags ?? {})) {
    if (given[name] !== undefined) args[name.replaceAll('-', '_')] = readFlag(name, flag, given[name], help);
  }
  return args;
}
