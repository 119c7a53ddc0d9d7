import { readFileSync } from 'node:fs';
import { placeOf } from '../../src/config/settings.ts';
import { planStarter, writeStarter } from '../../src/diagnostics/init.ts';
import { type Command, type Flag, SETTINGS_FLAGS } from '../command.ts';

const init: Command<{ cwd?: string; dry_run?: boolean }> = {
  syntax: 'init',
  summary: "Write a commented .cli-switch.yaml with the project's test command.",
  flags: { 'dry-run': { type: 'boolean', describe: 'Print it instead.' }, cwd: SETTINGS_FLAGS.cwd as Flag },
  examples: ['init', 'init --dry-run'],
  async execute(args, invocation) {
    const starter = planStarter(placeOf(args, invocation));
    if (args.dry_run) return { data: { ...starter, written: false }, text: starter.text };
    writeStarter(starter, readFileSync(`${__dirname}/schema/config.json`, 'utf8'));
    const { file, schema_file: schemaFile, verify_command: command } = starter;
    const lines = [
      `wrote ${file}; its schema for editors is ${schemaFile}`,
      command ? `edits will be checked with: ${command}` : 'no test command was found; set loop.verify_command there',
      'next: cli-switch doctor',
    ];
    return { data: { ...starter, written: true }, text: lines.join('\n') };
  },
};

export default [init];
