import { runInNewContext } from 'node:vm';
import type { Capability, RunOptions, Tier } from '../../generated/types.ts';
import type { Config } from '../config/settings.ts';
import type { Caps } from '../gateway/meter.ts';
import { SwitchError } from '../result/errors.ts';
import type { TaskKind } from './follow-up.ts';
import type { Agent } from './target.ts';

/** Choices that stand between the flags and the config: a skill's, or an earlier turn's. */
export interface Preset extends Pick<RunOptions, 'agent' | 'strategy' | 'execution' | 'verify'> {
  /** For reasons, such as "the skill fix-ci". */
  source: string;
  capability?: Capability;
  tier?: Tier;
}

/** Everything that a route depends on. */
export interface RouteRequest {
  task: string;
  options: RunOptions;
  preset?: Preset;
  /** The caller allows no edits, whatever the task asks. */
  readOnly?: boolean;
  /** Other runs work from this checkout, so edits go to a workspace of their own. */
  sharesCheckout?: boolean;
  /** The kind of the turn that this follows up. */
  before?: TaskKind;
  caps: Caps;
  config: Config;
  agents: Agent[];
  inRepository: boolean;
  /** Called only when a workflow needs a test command and none is configured. */
  detectTestCommand(): string | null;
}

/** A choice with the reason that a person is given for it. */
export interface Choice<Value> {
  value: Value;
  source: string;
}

export const firstChoice = <Value>(...choices: [Value | undefined, string | undefined][]): Choice<Value> | undefined =>
  choices.flatMap(([value, source = '']) => (value === undefined ? [] : [{ value, source }]))[0];

// Rules see the request, not a whole pasted log.
const RULE_TEXT_LENGTH = 4000;
const RULE_TIMEOUT_MS = 2000;

/** Under a deadline, since a pattern from a repository could backtrack for ever. */
function matches(pattern: string, task: string): boolean {
  const values = { pattern: new RegExp(pattern, 'i'), text: task.slice(0, RULE_TEXT_LENGTH) };
  try {
    return runInNewContext('pattern.test(text)', values, { timeout: RULE_TIMEOUT_MS });
  } catch {
    throw new SwitchError(
      'CONFIG_INVALID',
      `the rule /${pattern}/ takes too long to match`,
      'simplify it in routing.rules: avoid a repeat inside a repeat',
    );
  }
}

export function ruleChoice<Key extends 'tier' | 'agent'>(
  { task, config }: RouteRequest,
  key: Key,
): [Config['routing']['rules'][number][Key] | undefined, string] {
  const rule = config.routing.rules.find((each) => each[key] && matches(each.match, task));
  return [rule?.[key], `the rule /${rule?.match}/`];
}
