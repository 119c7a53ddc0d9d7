import { editMemory, MEMORY_OUTLINE, memoryPath } from '../../src/catalog/memory/file.ts';
import { isLong, readMemory, shownPart } from '../../src/catalog/memory.ts';
import { paragraphs } from '../../src/catalog/prompts.ts';
import { guardedSettings, placeOf, type SettingsArgs } from '../../src/config/settings.ts';
import { type Command, type Flag, SETTINGS_FLAGS } from '../command.ts';
import { RUN_FLAGS } from '../run-flags.ts';
import type { UpdateArgs } from '../update-memory.ts';

const PROPOSAL_FLAGS =
  'agent tier model effort timeout budget max-tokens context cwd config trust-project sandbox stream'.split(' ');

const show: Command<SettingsArgs & { task: string[] }> = {
  syntax: 'memory show [task..]',
  summary: "Print the project's memory, or the part that an agent would get for a task.",
  flags: SETTINGS_FLAGS,
  examples: ['memory show', 'memory show "fix the flaky upload test"'],
  async execute({ task: words, ...args }, invocation) {
    const { projectFiles, warnings } = await guardedSettings(args, invocation);
    const task = words.join(' ');
    const files = await Promise.all(
      readMemory(projectFiles).map(async ({ path, text }) => ({
        path,
        text: task ? await shownPart(text, { task }) : text,
        cut: task !== '' && isLong(text),
      })),
    );
    return {
      data: { files },
      text: paragraphs(...files.flatMap(({ path, text }) => [files.length > 1 && `==> ${path} <==`, text.trim()])),
      epilogue:
        files.length > 0 || invocation.json ? undefined : 'there is no memory; start one: cli-switch memory init',
      warnings,
    };
  },
};

const init: Command<{ cwd?: string }> = {
  syntax: 'memory init',
  summary: 'Start .cli-switch/memory.md, the notes that every agent gets.',
  flags: { cwd: SETTINGS_FLAGS.cwd as Flag },
  examples: ['memory init'],
  async execute(args, invocation) {
    const { project } = placeOf(args, invocation);
    const path = memoryPath(project);
    let created = false;
    await editMemory(project, path, (text) => {
      created = !text?.trim();
      return created ? MEMORY_OUTLINE : null;
    });
    const text = created
      ? `created ${path}; put what every task needs at the top, or let an agent propose notes: cli-switch memory update`
      : `${path} exists, and is left as it is`;
    return { data: { path, created }, text };
  },
};

const update: Command<UpdateArgs> = {
  syntax: 'memory update [request..]',
  summary: 'Have a read-only agent propose notes, as a diff; write them once confirmed.',
  flags: {
    yes: { type: 'boolean', describe: 'Write the proposal without asking.' },
    from: { type: 'string', describe: 'Take the proposal of this earlier update, by its run id.' },
    ...Object.fromEntries(Object.entries(RUN_FLAGS).filter(([name]) => PROPOSAL_FLAGS.includes(name))),
    context: { type: 'list', describe: 'A file to learn from.' },
  },
  examples: ['memory update', 'memory update "record how releases are made" --yes'],
  execute: async (args, invocation) => (await import('../update-memory.ts')).updateMemory(args, invocation),
};

export default [show, init, update];
