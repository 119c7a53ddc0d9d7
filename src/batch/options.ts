import type { Execution, RunOptions } from '../../generated/types.ts';
import { isWorkspace } from '../routing/execution.ts';
import { isRecord } from '../validation/conform.ts';

const ADDED_UP = ['context', 'instructions', 'image', 'input'] as const;

// In a list, a map of inputs holds only text.
const asListItem = (item: unknown): unknown =>
  isRecord(item) ? Object.fromEntries(Object.entries(item).map(([name, value]) => [name, String(value)])) : item;

/** `upper` wins, but loses nothing that it does not speak of: files and inputs add up, and a workspace keeps the workflow. */
export function overlay(lower: RunOptions, upper: RunOptions): RunOptions {
  const joined = ADDED_UP.filter((name) => lower[name] && upper[name]).map((name) => [
    name,
    [lower[name], upper[name]].flat().map(asListItem),
  ]);
  const options: RunOptions = { ...lower, ...upper, ...Object.fromEntries(joined) };
  const named = upper.execution;
  if (lower.execution && named) {
    const isReplaced = (old: Execution): boolean => named.some((name) => isWorkspace(name) === isWorkspace(old));
    options.execution = [...lower.execution.filter((old) => !isReplaced(old)), ...named];
  }
  return options;
}
