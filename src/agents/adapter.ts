import type { Access, Effort, McpServer, Protocol } from '../../generated/types.ts';
import { paragraphs, prompt } from '../catalog/prompts.ts';
import type { Tokens } from '../result/usage.ts';

export interface Endpoint {
  /** The address to put `/v1/...` after. */
  origin: string;
  /** The same with its version, for clients that put `/responses` or `/chat/completions` after it. */
  versioned: string;
  protocol: Protocol;
  /** The proxy's token, or under `gateway.mode: direct` the real key. */
  key: string;
  proxied: boolean;
  headers: Record<string, string>;
}

export interface Image {
  path: string;
  mediaType: string;
  base64: string;
}

export interface LaunchRequest {
  /** Never starts with a user's text. */
  prompt: string;
  /** Standing instructions; the agent must not load the repository's by itself. */
  instructions: string;
  model: string;
  effort: Effort | null;
  access: Access;
  /** Inside the OS sandbox. Outside it, a read-only step must get no unconfined shell. */
  sandboxed: boolean;
  root: string;
  cwd: string;
  /** Where the agent starts: `cwd`, or an empty folder when it would obey the repository's config there. */
  startDir: string;
  /** Empty and private to this step, but for the transcript of a conversation being resumed. */
  home: string;
  /** Holds images and material too large for the prompt; the agent must be able to read it. */
  materialDir: string;
  /** null: the agent uses its own login. */
  endpoint: Endpoint | null;
  /** How often the agent itself may retry a request. */
  retries: number;
  sessionId: string | null;
  images: Image[];
  web: boolean;
  mcpServers: Record<string, McpServer>;
  /** From `agents.<id>.args`. */
  extraArgs: string[];
}

export interface Launch {
  args: string[];
  env: Record<string, string>;
  /** By path under the private HOME. */
  files: Record<string, string>;
  stdin: string;
  /** Arguments that fail when the agent's own sandbox, which this launch relies on, cannot start. */
  sandboxProbe?: string[];
}

/** The agent's account of how its turn ended. */
export interface Final {
  type: 'final';
  ok: boolean;
  /** The answer, or what went wrong. */
  text: string;
  httpStatus?: number;
  tokens?: Tokens;
  /** The tokens include the conversation's earlier turns. */
  cumulative?: boolean;
  /** Tools that it was refused. */
  denied?: string[];
}

export type Activity =
  | { type: 'text' | 'reasoning'; text: string }
  | { type: 'tool_use'; id: string; tool: string; input: unknown }
  | { type: 'tool_result'; id: string; output: string; is_error: boolean }
  | { type: 'error'; message: string };

export type AgentEvent = Activity | Final | { type: 'session'; id: string };

export interface OutputReader {
  line(line: string): AgentEvent[];
  /** For an agent that has no final event of its own. */
  end?(exitCode: number | null): AgentEvent[];
  /** For an agent that does not announce its tools: whether one may be running. */
  mayBeWorking?(): boolean;
}

export interface Adapter {
  launch(request: LaunchRequest): Launch;
  createReader(): OutputReader;
  /** For an agent that resumes with the instructions in its transcript: one file of it, with these in their place. */
  reinstruct?(transcript: string, instructions: string): string;
  /** Folders under HOME that a resumed conversation needs. */
  transcriptDirs: string[];
  /** A conversation can go on in another folder than the one where it began. */
  resumesAnywhere: boolean;
}

export const headerLines = ({ headers }: Endpoint): string[] =>
  Object.entries(headers).map(([name, value]) => `${name}: ${value}`);

/** For an agent that takes its instructions with the prompt, and so still has an earlier turn's when it resumes. */
export const instructedPrompt = (request: LaunchRequest): string =>
  paragraphs(request.sessionId && prompt('new-instructions'), request.instructions, request.prompt);

/** Outside the OS sandbox, a shell could write. */
export const getsShell = ({ access, sandboxed }: LaunchRequest): boolean => access === 'edit' || sandboxed;

/** The servers in the `mcpServers` file that most agents read. Qwen Code takes a lone `url` for SSE. */
export const mcpConfig = ({ mcpServers, cwd }: LaunchRequest): string =>
  JSON.stringify({
    mcpServers: Object.fromEntries(
      Object.entries(mcpServers).map(([name, server]) => [
        name,
        server.url ? { type: 'http', httpUrl: server.url, ...server } : { type: 'stdio', args: [], cwd, ...server },
      ]),
    ),
  });
