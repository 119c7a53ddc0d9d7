import { existsSync } from 'node:fs';
import { masked } from '../../src/config/concealment.ts';
import { parseConfig } from '../../src/config/config-file.ts';
import { fileOf, resetConfigValue, setConfigValue, type Target } from '../../src/config/edit.ts';
import { parseKey } from '../../src/config/key-path.ts';
import { guardedSettings, placeOf, type Settings, type SettingsArgs } from '../../src/config/settings.ts';
import { dotted, entriesOf, treeOf, valueAt } from '../../src/config/tree.ts';
import { table } from '../../src/report/table.ts';
import { SwitchError } from '../../src/result/errors.ts';
import { decodeText, readText } from '../../src/validation/text-file.ts';
import { type Command, type Flag, type Invocation, SETTINGS_FLAGS } from '../command.ts';
import { readStdin } from '../stdin.ts';

type Args = SettingsArgs & { global?: boolean; project?: boolean };
type View = Pick<Settings, 'sources' | 'files' | 'warnings'> & { config: unknown };

const SCOPE_FLAGS: Record<string, Flag> = {
  global: { type: 'boolean', describe: 'The global file, ~/.cli-switch/config.yaml.' },
  project: { type: 'boolean', describe: "The project's .cli-switch.yaml." },
  cwd: SETTINGS_FLAGS.cwd as Flag,
};

const shown = (value: unknown): string =>
  typeof value === 'string' && !value.includes('\n') ? value : JSON.stringify(value);

function targetOf(args: Args, invocation: Invocation): Target {
  if (args.global && args.project)
    throw new SwitchError('USAGE', '--global and --project name different files', 'give one of them');
  return { ...placeOf(args, invocation), scope: args.project ? 'project' : 'global' };
}

/** The merged settings, or one file's as they are written. Secrets are masked. */
async function view(args: Args, invocation: Invocation): Promise<View> {
  if (!args.global && !args.project) {
    const { config, sources, files, warnings } = await guardedSettings(args, invocation);
    return { config: masked({ path: [], value: config }), sources, files, warnings };
  }
  if (args.config || args.project_ref)
    throw new SwitchError(
      'USAGE',
      '--global and --project read one file on disk',
      'leave out --config and --project-ref',
    );
  const target = targetOf(args, invocation);
  const file = fileOf(target);
  const files = existsSync(file) ? [{ layer: target.scope, path: file }] : [];
  const entries = files.length > 0 ? await parseConfig(readText(file, 'config', 'CONFIG_INVALID'), file) : [];
  const sources = Object.fromEntries(entries.map(({ path }) => [dotted(path), file]));
  return { config: masked({ path: [], value: treeOf(entries) }), sources, files, warnings: [] };
}

const show: Command<Args> = {
  syntax: 'config show',
  summary: 'Print every setting and where it comes from.',
  flags: { ...SETTINGS_FLAGS, ...SCOPE_FLAGS },
  examples: ['config show', 'config show --project --json'],
  async execute(args, invocation) {
    const { warnings, ...data } = await view(args, invocation);
    const rows = entriesOf(data.config).map(({ path, value }) => [
      dotted(path),
      shown(value),
      data.sources[dotted(path)] ?? '',
    ]);
    return { data, text: table(rows), warnings };
  },
};

const get: Command<Args & { key: string }> = {
  syntax: 'config get <key>',
  summary: 'Print one setting; nothing when it is not set.',
  flags: show.flags,
  examples: ['config get gateway.models.premium'],
  async execute(args, invocation) {
    const path = parseKey(args.key);
    const { config, sources, warnings } = await view(args, invocation);
    const value = valueAt(config, path) ?? null;
    const data = { key: dotted(path), value, source: sources[dotted(path)] ?? null };
    return { data, text: value === null ? '' : shown(value), warnings };
  },
};

const set: Command<Args & { key: string; value: string }> = {
  syntax: 'config set <key> <value>',
  summary: 'Set a key, in the global file by default. The value - is read from stdin.',
  flags: SCOPE_FLAGS,
  examples: [
    'config set gateway.base_url https://relay.example.com/v1',
    'config set gateway.api_key - < key.txt',
    'config set --project policy.protected_paths "migrations/**,*.lock"',
  ],
  async execute(args, invocation) {
    const key = parseKey(args.key);
    const typed =
      args.value === '-' ? decodeText(await readStdin('config', invocation.signal), 'the value') : args.value;
    const { path, value, file, warnings } = await setConfigValue(targetOf(args, invocation), key, typed);
    const data = { key: dotted(path), value: masked({ path, value }), file };
    return { data, text: `${data.key} = ${shown(data.value)} in ${file}`, warnings };
  },
};

const reset: Command<Args & { key?: string; all?: boolean }> = {
  syntax: 'config reset [key]',
  summary: 'Remove a key, from the global file by default.',
  flags: { ...SCOPE_FLAGS, all: { type: 'boolean', describe: 'Remove every key.' } },
  examples: ['config reset gateway.models.premium', 'config reset --project --all'],
  async execute({ key = null, all = false, ...args }, invocation) {
    if (all === (key !== null))
      throw new SwitchError('USAGE', 'reset takes either a key or --all', 'for the keys: cli-switch config show');
    const { warnings, ...data } = await resetConfigValue(targetOf(args, invocation), key);
    const text = data.changed ? `removed ${key ?? 'every key'} from ${data.file}` : `nothing to remove in ${data.file}`;
    return { data: { key, ...data }, text, warnings };
  },
};

const validate: Command<Args> = {
  syntax: 'config validate',
  summary: 'Check the config files and variables that a run would read.',
  flags: show.flags,
  examples: ['config validate', 'config validate --config ci.yaml'],
  async execute(args, invocation) {
    const { files, warnings } = await view(args, invocation);
    const text = files.map(({ path }) => `${path} is valid`).join('\n') || 'there is no config file';
    return { data: { valid: true, files }, text, warnings };
  },
};

export default [show, get, set, reset, validate];
