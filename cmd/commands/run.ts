import { SwitchError } from '../../src/result/errors.ts';
import type { Command, Invocation } from '../command.ts';
import { RUN_FLAGS } from '../run-flags.ts';
import { type RunArgs, runTask } from '../run-task.ts';
import { STANDING_FLAGS } from '../standing-flags.ts';

async function serveEditor({ task, ...options }: RunArgs, { cwd, env, signal }: Invocation): Promise<null> {
  const flags = Object.keys(options).map((name) => name.replaceAll('_', '-'));
  const stray = flags.find((flag) => !STANDING_FLAGS[flag] && flag !== 'trust-project');
  if (stray || task.length > 0)
    throw new SwitchError(
      'USAGE',
      `--acp cannot be combined with ${stray ? `--${stray}` : 'a task'}`,
      'leave it out: the editor sends each task and names its folder',
    );
  const { serveAcp } = await import('../../src/servers/acp/server.ts');
  await serveAcp({ ...options, env, base_dir: cwd }, { input: process.stdin, output: process.stdout, signal });
  return null;
}

const run: Command<RunArgs & { acp?: boolean }> = {
  syntax: 'run [task..]',
  summary: 'Route a task, run the agent, check the work and print the result.',
  flags: {
    ...RUN_FLAGS,
    acp: { type: 'boolean', describe: 'Serve the Agent Client Protocol on stdio, for an editor.' },
  },
  examples: [
    'run "add input validation to parse.js" --json',
    'run "fix the failing test" --verify "npm test" --execution worktree',
    'run "review this branch" --base main --fail-on high',
    'run "why is the build slow?" --dry-run',
  ],
  execute: ({ acp, ...args }, invocation) => (acp ? serveEditor : runTask)(args, invocation),
};

export default [run];
