import { createInterface } from 'node:readline/promises';
import type { AgentChoice } from '../generated/types.ts';
import { agentId } from '../src/config/config-file.ts';
import { table } from '../src/report/table.ts';
import { cancelled, SwitchError } from '../src/result/errors.ts';
import type { Invocation } from './command.ts';

export async function chooseAgent(choices: AgentChoice[], { note, signal }: Invocation): Promise<string | undefined> {
  if (!process.stdin.isTTY)
    throw new SwitchError('USAGE', '--interactive needs a terminal', 'name the agent with --agent instead');
  if (choices.length === 0) return undefined;
  note(table(choices.map(({ agent, model, reason }, at) => [`${at + 1}.`, agent, model, reason])));
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<never>((_, reject) => terminal.once('close', () => reject(cancelled())));
  try {
    for (;;) {
      const typed = (await Promise.race([terminal.question('Agent [1]: ', { signal }), closed])).trim() || '1';
      const choice = choices[Number(typed) - 1] ?? choices.find(({ agent }) => agent === agentId(typed));
      if (choice) return choice.agent;
      note(`type a number from 1 to ${choices.length}`);
    }
  } catch {
    throw cancelled();
  } finally {
    terminal.close();
  }
}
