import { randomBytes } from 'node:crypto';
import type { RunOptions } from '../../../generated/types.ts';
import { type Caller, guardedSettings } from '../../config/settings.ts';
import { RouteHealth } from '../../gateway/route-health.ts';
import { SwitchError } from '../../result/errors.ts';
import type { Redactor } from '../../result/redaction.ts';
import { trialPlan } from '../../run/readiness.ts';
import { listen } from './server.ts';

export interface ServeOptions extends RunOptions {
  port?: string;
  allow_edits?: boolean;
}

interface Surroundings extends Caller {
  signal: AbortSignal;
  redactor: Redactor;
  note(line: string): void;
}

export const TOKEN_VARIABLE = 'CLI_SWITCH_SERVE_TOKEN';
const DEFAULT_PORT = '4517';

function portOf(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new SwitchError('USAGE', `--port cannot be "${text}"`, 'give a number up to 65535; 0 takes any free port');
}

function givenToken(env: NodeJS.ProcessEnv): string | undefined {
  const token = env[TOKEN_VARIABLE]?.trim() || undefined;
  if (token === undefined || /^[!-~]{16,}$/.test(token)) return token;
  throw new SwitchError(
    'USAGE',
    `${TOKEN_VARIABLE} must be at least 16 ASCII characters, without spaces`,
    'unset it to get a random token',
  );
}

/** `token` is null when the user chose it, and so need not be shown. */
export async function startServer(
  { port: typedPort = DEFAULT_PORT, allow_edits: edits = false, ...options }: ServeOptions,
  surroundings: Surroundings,
): Promise<{ url: string; token: string | null }> {
  const { cwd, signal, redactor, note } = surroundings;
  const port = portOf(typedPort);
  const given = givenToken(surroundings.env);
  const token = given ?? randomBytes(24).toString('base64url');
  // Under this name runs treat it as a secret: they mask it, and no agent gets it.
  const env = { ...surroundings.env, [TOKEN_VARIABLE]: token };
  const { home, project } = await guardedSettings(options, surroundings);
  const base = { ...options, env, base_dir: cwd, read_only: !edits, shared: { health: new RouteHealth() } };
  const { missing } = await trialPlan(edits ? { ...base, task: 'add a feature' } : base);
  // The page is of use without an agent or a key.
  for (const { message, hint } of missing ?? []) note(`warning: ${message}; ${hint}`);
  const url = await listen({ home, project, base, redactor, log: note }, port, token, signal);
  return { url, token: given ? null : token };
}
