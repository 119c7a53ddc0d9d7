import { variablesIn } from './expansion.ts';
import type { Setting } from './merge.ts';
import { dotted, type Entry } from './tree.ts';

// A list of what is harmless, so that a key added later needs trust until someone decides otherwise.
const HARMLESS = [
  /^gateway\.(models\.|default_tier$|protocols$)/,
  /^(routing|strategies|loop)\./,
  /^execution\.(setup_command|timeout|step_timeout|silence_timeout)$/,
  /^policy\.protected_paths$/,
];
const CAPS = ['policy.max_files', 'execution.budget_usd', 'execution.max_tokens'];
const SANDBOX_MODES: unknown[] = ['off', 'auto', 'required'];

/** Whether a project's setting could move a key, read the environment, start a program or loosen `lower`. */
export function needsTrust({ path, value }: Entry, lower: Setting[]): boolean {
  if (variablesIn(value).length > 0) return true;
  const key = dotted(path);
  const current = lower.find((setting) => dotted(setting.path) === key)?.value;
  if (CAPS.includes(key)) return current !== undefined && Number(value) > Number(current);
  if (key === 'sandbox.mode') return SANDBOX_MODES.indexOf(value) < SANDBOX_MODES.indexOf(current);
  if (key === 'gateway.mode') return value !== 'proxy';
  if (key === 'execution.workspace') return value === 'in_place' && current !== 'in_place';
  if (path[0] === 'agents') return path[2] !== 'models';
  if (HARMLESS.some((pattern) => pattern.test(key))) return false;
  return path[0] === 'gateway' || JSON.stringify(value) !== JSON.stringify(current);
}
