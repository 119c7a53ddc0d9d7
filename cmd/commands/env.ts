import { paragraphs } from '../../src/catalog/prompts.ts';
import type { SettingsArgs } from '../../src/config/settings.ts';
import { guardedSettings } from '../../src/config/settings.ts';
import { describeEnvironment } from '../../src/diagnostics/environment.ts';
import { table } from '../../src/report/table.ts';
import { type Command, SETTINGS_FLAGS } from '../command.ts';
import { section } from '../diagnose.ts';

const env: Command<SettingsArgs> = {
  syntax: 'env',
  summary: 'Show where settings come from, and which variables agents and test commands get.',
  flags: SETTINGS_FLAGS,
  examples: ['env', 'env --json'],
  async execute(args, invocation) {
    const settings = await guardedSettings(args, invocation);
    const data = describeEnvironment(settings);
    const { passed, set, setup_only, dropped, unset } = data.child;
    const text = paragraphs(
      table([
        ['home', data.home],
        ['project', data.project],
      ]),
      section(
        'config files, the last one winning',
        table(data.files.map(({ layer, path }) => [layer, path])) || 'none',
      ),
      section('settings that are not defaults', table(Object.entries(data.sources))),
      section('passed to agents and commands', table(Object.entries(passed))),
      section('set for them', table(Object.entries(set))),
      section('passed to the set-up command only', setup_only.join('\n')),
      section('named in the config, but not set', unset.join('\n')),
      section(
        'dropped; name one in sandbox.pass_env to pass it',
        dropped.join(' ').replace(/(.{1,100})(?: |$)/g, '$1\n'),
      ),
    );
    return { data, text, warnings: settings.warnings };
  },
};

export default [env];
