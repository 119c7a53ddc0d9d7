import { paragraphs } from '../../src/catalog/prompts.ts';
import type { SettingsArgs } from '../../src/config/settings.ts';
import { describeAuth } from '../../src/diagnostics/auth.ts';
import { table } from '../../src/report/table.ts';
import { type Command, SETTINGS_FLAGS } from '../command.ts';
import { section, takeInventory } from '../diagnose.ts';

const status: Command<SettingsArgs> = {
  syntax: 'auth status',
  summary: 'Show which credential each agent would use, and where it comes from.',
  flags: SETTINGS_FLAGS,
  examples: ['auth status', 'auth status --json'],
  async execute(args, invocation) {
    const { settings, agents } = await takeInventory(args, invocation);
    const data = describeAuth(settings, agents);
    const { relay } = data;
    const relayRows = relay && [
      ['url', relay.base_url ? `${relay.base_url}, from ${relay.url_source}` : 'missing'],
      ['key', relay.key_source ? `from ${relay.key_source}` : 'missing'],
      ['provider', relay.provider],
      ['mode', relay.mode],
      ...relay.headers.map((name) => ['header', name]),
    ];
    const agentRows = data.agents.map(({ id, installed, profile, source, host, key_protection, problem }) => [
      installed ? id : `${id} (not installed)`,
      profile ?? 'none',
      problem
        ? `${problem.message}; ${problem.hint}`
        : `from ${source}${host ? `, to ${host} (${key_protection})` : ''}`,
    ]);
    const text = paragraphs(
      section('relay', relayRows ? table(relayRows) : 'none is set'),
      section('agents', table(agentRows)),
      section('variables', table(data.variables.map(({ name, state }) => [name, state]))),
    );
    return { data, text, warnings: settings.warnings };
  },
};

export default [status];
