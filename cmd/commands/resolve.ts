import { paragraphs } from '../../src/catalog/prompts.ts';
import { PROVIDERS } from '../../src/catalog/registry.ts';
import { guardedSettings } from '../../src/config/settings.ts';
import { PROFILES } from '../../src/diagnostics/auth.ts';
import type { LaunchView } from '../../src/diagnostics/launch-view.ts';
import { type Question, resolveLaunch } from '../../src/diagnostics/resolve.ts';
import { table } from '../../src/report/table.ts';
import { type Command, SETTINGS_FLAGS } from '../command.ts';
import { section } from '../diagnose.ts';
import { optionFlags } from '../run-flags.ts';

const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** For a shell, with each option on its own line. */
const commandLine = ({ command, args }: Pick<LaunchView, 'command' | 'args'>): string =>
  quoted(command) + args.map((word) => `${/^--./.test(word) ? ' \\\n  ' : ' '}${quoted(word)}`).join('');

const launchText = (launch: LaunchView): string =>
  paragraphs(
    section(`command, in ${launch.cwd}`, commandLine(launch)),
    section('stdin', launch.stdin),
    section(
      'environment',
      Object.entries(launch.env)
        .map(([name, value]) => `${name}=${quoted(value)}`)
        .join('\n'),
    ),
    ...Object.entries(launch.files).map(([path, text]) => section(`file $HOME/${path}`, text)),
    ...Object.entries(launch.links).map(([path, real]) => section(`link $HOME/${path}`, real)),
    launch.sandbox && section('sandbox, before the command', commandLine(launch.sandbox)),
  );

const resolve: Command<Omit<Question, 'task'> & { task: string[] }> = {
  syntax: 'resolve [task..]',
  summary: 'Print the command, environment and files with which a run would start its agent.',
  flags: {
    ...optionFlags('agent', 'tier', 'model'),
    profile: { type: 'string', describe: 'As if agents.NAME.auth were set to this.', choices: Object.keys(PROFILES) },
    provider: {
      type: 'string',
      describe: 'Reach the model through this provider.',
      choices: PROVIDERS.map(({ id }) => id),
    },
    ...optionFlags('capability', 'strategy', 'effort', 'skill', 'input', 'instructions', 'web', 'sandbox'),
    ...SETTINGS_FLAGS,
  },
  examples: [
    'resolve',
    'resolve "review this branch" --json',
    'resolve --agent codex --provider openrouter --tier premium',
    'resolve --agent claude-code --profile login',
  ],
  async execute({ task, ...args }, invocation) {
    const settings = await guardedSettings(args, invocation);
    const { data, warnings } = await resolveLaunch({ ...args, task: task.join(' ') }, settings, invocation);
    const facts = table([
      ['agent', data.agent],
      ['profile', `${data.profile}${data.key_source ? `, from ${data.key_source}` : ''} (key: ${data.key_protection})`],
      [
        'provider',
        data.base_url ? `${data.provider}, ${data.protocol} at ${data.base_url}` : (data.provider ?? 'its own service'),
      ],
      ['model', `${data.model} (${data.tier}), from ${data.model_source}`],
      ['capability', `${data.capability} (${data.access})`],
      ...data.missing.map(({ message, hint }) => ['missing', `${message}; ${hint}`]),
    ]);
    return { data, text: paragraphs(facts, data.launch && launchText(data.launch)), warnings };
  },
};

export default [resolve];
