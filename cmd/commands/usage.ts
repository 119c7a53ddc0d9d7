import { placeOf } from '../../src/config/settings.ts';
import { listRuns } from '../../src/history/listing.ts';
import { GROUPINGS, type Grouping, type Totals, usageOf } from '../../src/history/usage.ts';
import { dollars, table } from '../../src/report/table.ts';
import { type Command, type Flag, SETTINGS_FLAGS } from '../command.ts';

const HEADINGS = ['RUNS', 'INPUT', 'CACHED', 'CACHE WRITE', 'OUTPUT', 'COST'];

function rowOf(name: string, totals: Totals): string[] {
  const { runs, input_tokens, cached_input_tokens, cache_write_tokens, output_tokens, known_cost_usd } = totals;
  const isPartial = totals.cost_usd === null && known_cost_usd !== null;
  const counts = [runs, input_tokens, cached_input_tokens, cache_write_tokens, output_tokens].map(String);
  return [name, ...counts, `${dollars(known_cost_usd)}${isPartial ? ' + unknown' : ''}`];
}

const usage: Command<{ by?: Grouping; since?: string; project?: boolean; cwd?: string }> = {
  syntax: 'usage',
  summary: 'Sum the tokens and cost of stored runs.',
  flags: {
    by: { type: 'string', describe: 'One grouping, instead of all four.', choices: GROUPINGS },
    since: { type: 'string', describe: 'An age such as 7d, or a date.' },
    project: { type: 'boolean', describe: "Only this project's runs." },
    cwd: SETTINGS_FLAGS.cwd as Flag,
  },
  examples: ['usage', 'usage --by model --since 30d --json'],
  async execute(args, invocation) {
    const { home, project } = placeOf(args, invocation);
    const runs = listRuns(home, {
      since: args.since,
      projectRoot: args.project || args.cwd ? project.root : undefined,
    });
    const data = usageOf(runs, args.by ? [args.by] : GROUPINGS);
    const rows = Object.entries(data.by).flatMap(([grouping, groups]) => [
      [grouping.toUpperCase(), ...HEADINGS],
      ...groups.map((group) => rowOf(group.name, group)),
      [],
    ]);
    const message = `runs that are not counted, having no readable result: ${data.uncounted_runs}`;
    return {
      data,
      text: data.total.steps > 0 ? table([...rows, rowOf('total', data.total)]) : 'no usage',
      warnings: data.uncounted_runs > 0 ? [{ code: 'RUNS_UNCOUNTED', message }] : [],
    };
  },
};

export default [usage];
