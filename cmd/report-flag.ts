import type { Flag } from './command.ts';

/** A command with this flag prints the result of a run or a batch. main.ts publishes that result, however early the command fails. */
export const REPORT_FLAG: Flag = {
  type: 'list',
  describe: 'FORMAT=FILE: write a markdown, sarif, junit or codequality report.',
};
