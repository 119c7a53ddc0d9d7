import type { Command } from '../command.ts';
import { RUN_FLAGS } from '../run-flags.ts';
import { type RunArgs, runTask } from '../run-task.ts';

const run: Command<RunArgs> = {
  syntax: 'run [task..]',
  summary: 'Route a task, run the agent, check the work and print the result.',
  flags: RUN_FLAGS,
  examples: [
    'run "add input validation to parse.js" --json',
    'run "fix the failing test" --verify "npm test" --execution worktree',
    'run "review this branch" --base main --fail-on high',
    'run "why is the build slow?" --dry-run',
  ],
  execute: runTask,
};

export default [run];
