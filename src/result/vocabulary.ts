export type {
  Access,
  Capability,
  Difficulty,
  Effort,
  Profile,
  Protocol,
  Severity,
  Tier,
  Workflow,
  WorkspaceKind,
} from '../../generated/types.ts';

import type { Severity, Tier } from '../../generated/types.ts';

export const TIERS: readonly Tier[] = ['economy', 'standard', 'premium'];
export const SEVERITIES: readonly Severity[] = ['low', 'medium', 'high', 'critical'];

/** Names are read in any letter case, with `-`, `_` or neither. */
export const fold = (name: string): string => name.toLowerCase().replace(/[-_\s]/g, '');

export const findName = <Name extends string>(typed: string, names: readonly Name[]): Name | undefined =>
  names.find((name) => fold(name) === fold(typed));
