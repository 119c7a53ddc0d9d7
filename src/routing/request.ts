import type { Capability, RunOptions, Tier } from '../../generated/types.ts';
import type { Config } from '../config/settings.ts';
import type { Caps } from '../gateway/meter.ts';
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

// Rules see the request, not a whole pasted log, which also bounds a slow pattern.
const RULE_TEXT_LENGTH = 4000;

export function ruleChoice<Key extends 'tier' | 'agent'>(
  { task, config }: RouteRequest,
  key: Key,
): [Config['routing']['rules'][number][Key] | undefined, string] {
  const rule = config.routing.rules.find(
    (each) => each[key] && new RegExp(each.match, 'i').test(task.slice(0, RULE_TEXT_LENGTH)),
  );
  return [rule?.[key], `the rule /${rule?.match}/`];
}
