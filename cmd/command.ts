import type { ResultError, Warning } from '../generated/types.ts';
import type { Redactor } from '../src/result/redaction.ts';

export interface Flag {
  /** A `list` may be repeated. */
  type: 'string' | 'boolean' | 'list';
  describe: string;
  choices?: readonly string[];
}

export interface Invocation {
  cwd: string;
  env: NodeJS.ProcessEnv;
  json: boolean;
  /** Aborted by SIGINT, SIGTERM and SIGHUP. */
  signal: AbortSignal;
  /** Masks all that is printed; add the secrets that a command learns of. */
  redactor: Redactor;
  /** Writes a line to stderr. */
  note(line: string): void;
}

export interface Printout {
  /** The envelope's data, under --json. */
  data: unknown;
  /** Stdout without --json. */
  text: string;
  /** Follows it on stderr. */
  epilogue?: string;
  error?: ResultError | null;
  warnings?: Warning[];
}

/** Each file in commands/ exports a list of these: the command, or its subcommands with the default one first. */
// biome-ignore lint/suspicious/noExplicitAny: a list holds commands with different arguments
export interface Command<Args = any> {
  /** Such as `config set <key> <value>` or `run [task..]`. */
  syntax: string;
  summary: string;
  /** By their spelling on the command line; `args` has them, and the positionals, with `_` for `-`. */
  flags?: Record<string, Flag>;
  examples: string[];
  /** Returns null when stdout belongs to a protocol or a conversation. */
  execute(args: Args, invocation: Invocation): Promise<Printout | null>;
}

/** For every command that reads the configuration. */
export const SETTINGS_FLAGS: Record<string, Flag> = {
  cwd: { type: 'string', describe: 'The project folder.' },
  config: { type: 'string', describe: 'A config file, over the project and global ones.' },
  'project-ref': { type: 'string', describe: 'Take project config, skills and instructions from this commit.' },
  'trust-project': { type: 'boolean', describe: "Trust the project's config for this call." },
};
