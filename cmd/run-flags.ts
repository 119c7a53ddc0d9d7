import shape from '../generated/shapes/options.ts';
import type { Flag } from './command.ts';
import { REPORT_FLAG } from './report-flag.ts';

/** One flag for each option in schema/options.json, which also checks their values. */
export const OPTION_FLAGS: Record<string, Flag> = Object.fromEntries(
  Object.entries(shape.schema.properties ?? {})
    .filter(([name]) => name !== 'task')
    .map(([name, { type, description = '', enum: choices, items }]): [string, Flag] => [
      name.replaceAll('_', '-'),
      {
        type: type === 'boolean' ? 'boolean' : type?.includes('array') ? 'list' : 'string',
        describe: description,
        choices: choices ?? items?.enum,
      },
    ]),
);

export const RUN_FLAGS: Record<string, Flag> = {
  'dry-run': { type: 'boolean', describe: 'Print the route and its reasons; start nothing.' },
  ...OPTION_FLAGS,
  report: REPORT_FLAG,
  stream: { type: 'boolean', describe: '--no-stream hides live progress.' },
  stdin: { type: 'boolean', describe: '--no-stdin ignores a pipe or file on stdin.' },
  interactive: { type: 'boolean', describe: 'Pick the agent from the ranked choices.' },
};

/** For a command that takes only some of the options. */
export const optionFlags = (...names: string[]): Record<string, Flag> =>
  Object.fromEntries(Object.entries(OPTION_FLAGS).filter(([name]) => names.includes(name)));
