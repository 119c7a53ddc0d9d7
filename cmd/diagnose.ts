import { guardedSettings, type SettingsArgs } from '../src/config/settings.ts';
import type { Inventory } from '../src/diagnostics/listings.ts';
import { SwitchError } from '../src/result/errors.ts';
import { inspectMachine } from '../src/run/machine.ts';
import type { Flag, Invocation } from './command.ts';

const DEFAULT_SECONDS = 60;
const MOST_SECONDS = 3600;

export const TIMEOUT_FLAG: Flag = {
  type: 'string',
  describe: `Seconds to wait for each answer; ${DEFAULT_SECONDS} by default.`,
};

export function secondsOf(typed: string | undefined): number {
  const seconds = Number(typed ?? DEFAULT_SECONDS);
  if (seconds > 0 && seconds <= MOST_SECONDS) return seconds;
  throw new SwitchError(
    'USAGE',
    `--timeout must be a number of seconds, up to ${MOST_SECONDS}`,
    'write it like --timeout 30',
  );
}

export async function takeInventory(args: SettingsArgs, invocation: Invocation): Promise<Inventory> {
  const settings = await guardedSettings(args, invocation);
  return { settings, agents: (await inspectMachine(settings, 'off')).agents };
}

export const section = (heading: string, body: string): string =>
  body && `${heading}:\n${body.trimEnd().replace(/^(?=.)/gm, '  ')}`;
