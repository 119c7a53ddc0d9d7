import type { RunOptions, Usage } from '../../generated/types.ts';
import type { Place } from '../config/settings.ts';
import type { RouteHealth } from '../gateway/route-health.ts';
import { conversationOf } from '../history/conversation.ts';
import { type FoundRun, readRun } from '../history/stored-run.ts';
import type { RunRequest } from '../run/request.ts';
import type { Terminal } from './terminal.ts';

export interface Chat extends Place {
  /** For every turn; /agent, /model and /tier change them. */
  options: RunOptions;
  host: { env: NodeJS.ProcessEnv; base_dir: string; shared: { health: RouteHealth } };
  /** The run that the next turn follows up. */
  head: string | undefined;
  /** Since the chat began, whatever was undone or left. */
  spent: Usage;
  agents: string[];
  terminal: Terminal;
  output: NodeJS.WriteStream;
  /** Prints anyone's text, masked and inert. */
  say(text: string, style?: 'dim' | 'red' | 'yellow' | 'diff'): void;
}

/** What every turn's request holds, apart from its task. */
export const requestFor = ({ options, host, head }: Pick<Chat, 'options' | 'host' | 'head'>): RunRequest => ({
  ...options,
  ...host,
  resume: head,
});

export const turnsOf = ({ home, head }: Chat): FoundRun[] => (head ? conversationOf(home, readRun(home, head)) : []);

/** Whether a run left changed files, in the project or in the conversation's isolated work. */
export function leftChanges({ result }: FoundRun): boolean {
  const changes = result.data?.changes;
  return Boolean(changes?.files.length) && changes?.delivery !== 'rolled_back';
}
