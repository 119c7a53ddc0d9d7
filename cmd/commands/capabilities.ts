import type { Feature } from '../../generated/types.ts';
import agentSchema from '../../schema/agent.json';
import type { SettingsArgs } from '../../src/config/settings.ts';
import { capabilityMatrix } from '../../src/diagnostics/capabilities.ts';
import { table } from '../../src/report/table.ts';
import { type Command, SETTINGS_FLAGS } from '../command.ts';
import { takeInventory } from '../diagnose.ts';

const FEATURES = agentSchema.properties.features.items.enum as Feature[];

const capabilities: Command<SettingsArgs & { strategy?: string }> = {
  syntax: 'capabilities',
  summary: 'Show the tier and agent for each kind of task, and what each agent supports.',
  flags: { strategy: { type: 'string', describe: 'Show the tiers of this strategy.' }, ...SETTINGS_FLAGS },
  examples: ['capabilities', 'capabilities --strategy low_cost --json'],
  async execute(args, invocation) {
    const { settings, agents } = await takeInventory(args, invocation);
    const data = capabilityMatrix(settings, agents, args.strategy);
    const routes = table([
      ['CAPABILITY', 'ACCESS', 'EASY', 'MEDIUM', 'HARD', 'AGENT', 'MEANING'],
      ...data.capabilities.map(({ id, access, tiers, agent, description }) => [
        id,
        access,
        ...Object.values(tiers),
        agent ?? '-',
        description,
      ]),
    ]);
    const row = (
      name: string,
      cell: (agent: (typeof data.agents)[number]) => boolean | number | undefined,
    ): string[] => [name, ...data.agents.map(cell).map((value) => (value === true ? 'yes' : String(value || '-')))];
    const matrix = table([
      ['AGENT', ...data.agents.map(({ id }) => id)],
      row('usable here', ({ usable }) => usable),
      ...FEATURES.map((feature) => row(feature, ({ features }) => features.includes(feature))),
      ...data.capabilities.map(({ id }) => row(id, ({ fitness }) => fitness[id])),
    ]);
    const note = `Tiers follow the ${data.strategy} strategy. The figures are routing's preferences, not measurements.`;
    return { data, text: `${routes}\n\n${matrix}\n\n${note}`, warnings: settings.warnings };
  },
};

export default [capabilities];
