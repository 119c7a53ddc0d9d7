import type { RunOptions } from '../../generated/types.ts';
import { type Command, type Flag, SETTINGS_FLAGS } from '../command.ts';
import { STANDING_FLAGS } from '../standing-flags.ts';

const mcp: Command<RunOptions & { read_only?: boolean }> = {
  syntax: 'mcp',
  summary: 'Serve the Model Context Protocol on stdio. The flags hold for every run; no tool call can change them.',
  // No --trust-project: it would also trust what an agent writes into the project's config later.
  flags: {
    'read-only': { type: 'boolean', describe: 'Allow no run to change files.' },
    cwd: SETTINGS_FLAGS.cwd as Flag,
    ...STANDING_FLAGS,
  },
  examples: ['mcp', 'mcp --read-only', 'mcp --execution worktree --budget 2 --sandbox required'],
  async execute(args, { cwd, env, signal, redactor, note }) {
    const { serveMcp } = await import('../../src/servers/mcp/server.ts');
    const host = { input: process.stdin, output: process.stdout, signal, redactor, note };
    await serveMcp({ ...args, env, base_dir: cwd }, host);
    return null;
  },
};

export default [mcp];
