import type { RunOptions } from '../../generated/types.ts';
import { SwitchError } from '../../src/result/errors.ts';
import { type Command, SETTINGS_FLAGS } from '../command.ts';
import { optionFlags } from '../run-flags.ts';

const chat: Command<RunOptions> = {
  syntax: 'chat',
  summary: 'Talk to the agents in the terminal; each message is a run.',
  flags: {
    ...optionFlags('continue', 'resume', 'agent', 'tier', 'model', 'effort', 'strategy', 'execution', 'verify'),
    ...optionFlags('timeout', 'budget', 'instructions', 'web', 'git', 'sandbox'),
    ...SETTINGS_FLAGS,
  },
  examples: ['chat', 'chat --continue', 'chat --agent codex --execution worktree'],
  async execute(options, invocation) {
    const { stdin: input, stdout: output } = process;
    if (!input.isTTY || !output.isTTY || invocation.json)
      throw new SwitchError(
        'USAGE',
        'chat needs a terminal, and prints no JSON',
        'in a script, follow up with: cli-switch run --continue "<task>"',
      );
    await (await import('../../src/conversation/chat.ts')).openChat(options, { ...invocation, input, output });
    invocation.signal.throwIfAborted();
    return null;
  },
};

export default [chat];
