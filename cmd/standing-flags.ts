import type { Flag } from './command.ts';
import { optionFlags } from './run-flags.ts';

const NAMES = [
  ...['agent', 'tier', 'model', 'effort', 'capability', 'strategy', 'execution', 'mode', 'reviewer', 'agents'],
  ...['verify', 'max-iterations', 'timeout', 'step-timeout', 'budget', 'max-tokens', 'rollback', 'git', 'keep'],
  ...['config', 'project-ref', 'sandbox', 'instructions', 'web'],
];

/** The flags of `run` that can hold for every run of a server. */
export const STANDING_FLAGS: Record<string, Flag> = optionFlags(...NAMES);
