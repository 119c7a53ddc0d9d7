import { resolve } from 'node:path';
import shape from '../../generated/shapes/options.ts';
import type { RunEvent, RunOptions } from '../../generated/types.ts';
import type { PrintedKeys } from '../gateway/keyring.ts';
import type { Meter } from '../gateway/meter.ts';
import type { RouteHealth } from '../gateway/route-health.ts';
import { SwitchError } from '../result/errors.ts';
import type { Turn } from '../steps/recap.ts';
import { conform } from '../validation/conform.ts';
import type { Material } from '../workflows/material.ts';
import type { Survey } from './machine.ts';

export interface Attached {
  images?: Buffer[];
  instructions?: string;
}

/** The options of a run, and what only a program can pass. */
export interface RunRequest extends RunOptions {
  /** Instead of `process.env`. */
  env?: NodeJS.ProcessEnv;
  /** Ends the run with CANCELLED; the patch so far is saved. */
  signal?: AbortSignal;
  /** Called with each event as it happens, already redacted. */
  onEvent?(event: RunEvent): void;
  /** Like `context`, without files. A function is called once the run has started, never by `plan`. */
  material?: Material[] | ((signal: AbortSignal) => Promise<Material[]>);
  /** Like `image` and `instructions`, without files. */
  attached?: Attached;
  /** Earlier turns of a conversation that was not stored here. */
  turns?: Turn[];
  /** Allows no edits, whatever the task asks. */
  read_only?: boolean;
  /** What relative paths start from, instead of `process.cwd()`. */
  base_dir?: string;
  /** What several runs have in common: a cap, a key, what they learn of routes and the machine, a checkout that none may edit. */
  shared?: { meter?: Meter; health?: RouteHealth; survey?: Survey; keys?: PrintedKeys; checkout?: boolean };
}

export type Host = Omit<RunRequest, keyof RunOptions> & { env: NodeJS.ProcessEnv; base_dir: string };

const PATHS = [
  'task_file',
  'output_schema',
  'patch_file',
  'cwd',
  'config',
  'events',
  'context',
  'instructions',
  'image',
] as const;

/** Validates the options, with every path made absolute. */
export function readRequest(request: RunRequest): { options: RunOptions; host: Host } {
  const {
    env = process.env,
    base_dir = process.cwd(),
    signal,
    onEvent,
    material,
    attached,
    turns,
    read_only,
    shared,
    ...given
  } = request;
  const flag = ([name = '']: string[]): string => `--${name.replaceAll('_', '-')}`;
  const options: Record<string, unknown> = {
    ...conform(shape, given, ({ message, hint }) => new SwitchError('USAGE', message, hint), flag),
  };
  const dashed = ['events', 'patch_file'].find((name) => options[name] === '-');
  if (dashed) throw new SwitchError('USAGE', `${flag([dashed])} cannot be -: stdout holds the result`, 'name a file');
  const absolute = (value: unknown): unknown =>
    typeof value === 'string' ? resolve(base_dir, value) : Array.isArray(value) ? value.map(absolute) : value;
  for (const name of PATHS) if (name in options) options[name] = absolute(options[name]);
  return {
    options,
    host: { env: { ...env }, base_dir, signal, onEvent, material, attached, turns, read_only, shared },
  };
}
