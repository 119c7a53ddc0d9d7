import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { isAbsolute } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { agent, ndJsonStream, PROTOCOL_VERSION, RequestError, type SessionUpdate } from '@agentclientprotocol/sdk';
import type { ResultError } from '../../../generated/types.ts';
import { version } from '../../../package.json';
import { RouteHealth } from '../../gateway/route-health.ts';
import { envelope } from '../../result/envelope.ts';
import { exitCodeOf, SwitchError, toResultError } from '../../result/errors.ts';
import { type RunRequest, readRequest } from '../../run/request.ts';
import { findProject } from '../../workspace/project.ts';
import { readPrompt } from './prompt.ts';
import { MODES, Session } from './session.ts';
import { message, showTurn } from './updates.ts';

const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;

export interface AcpHost {
  input: Readable;
  output: Writable;
  signal: AbortSignal;
}

const failure = (error: ResultError, result: unknown = envelope(null, error)): RequestError =>
  new RequestError(
    exitCodeOf(error.code) === exitCodeOf('USAGE') ? INVALID_PARAMS : INTERNAL_ERROR,
    `${error.code}: ${error.message}; ${error.hint}`,
    result,
  );

function checked<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (thrown) {
    throw failure(toResultError(thrown));
  }
}

function requireFolder(cwd: string): void {
  if (!isAbsolute(cwd)) throw new SwitchError('USAGE', `cwd "${cwd}" is relative`, 'give an absolute path');
  findProject(cwd);
}

/** Serves until the editor leaves or the signal aborts; then cancels the turns and waits for their patches. */
export async function serveAcp(fixed: RunRequest, { input, output, signal }: AcpHost): Promise<void> {
  readRequest(fixed);
  const shared = { health: new RouteHealth() };
  const sessions = new Map<string, Session>();
  const unusedServers = new Map<string, string[]>();
  // A capability given on the command line leaves nothing to choose.
  const modes = fixed.capability ? [] : Object.entries(MODES);

  function sessionOf(id: string): Session {
    const session = sessions.get(id);
    if (!session) throw RequestError.sessionNotFound(id);
    return session;
  }

  const connection = agent({ name: 'cli-switch' })
    .onRequest('initialize', () => ({
      protocolVersion: PROTOCOL_VERSION,
      agentInfo: { name: 'cli-switch', version },
      agentCapabilities: { promptCapabilities: { image: true, embeddedContext: true } },
    }))
    .onRequest('session/new', ({ params: { cwd, mcpServers } }) => {
      checked(() => requireFolder(cwd));
      const sessionId = randomUUID();
      sessions.set(sessionId, new Session({ ...fixed, shared }, cwd));
      unusedServers.set(
        sessionId,
        mcpServers.map(({ name }) => name),
      );
      const availableModes = modes.map(([id, { name, description }]) => ({ id, name, description }));
      return { sessionId, modes: modes.length > 0 ? { currentModeId: 'auto', availableModes } : null };
    })
    .onRequest('session/set_mode', ({ params: { sessionId, modeId } }) => {
      if (!modes.some(([id]) => id === modeId)) throw RequestError.invalidParams({}, `there is no mode "${modeId}"`);
      sessionOf(sessionId).mode = modeId as Session['mode'];
    })
    .onRequest('session/prompt', async ({ params: { sessionId, prompt: blocks }, client, signal: withdrawn }) => {
      const session = sessionOf(sessionId);
      const prompt = checked(() => readPrompt(blocks, session.cwd));
      const send = (update: SessionUpdate): void =>
        void client.notify('session/update', { sessionId, update }).catch(() => {});
      const unused = unusedServers.get(sessionId)?.splice(0).join(', ');
      if (unused) send(message(`The editor's MCP servers (${unused}) are not used; set mcp_servers in the config.`));
      const result = await session.send(prompt, showTurn(send), AbortSignal.any([signal, withdrawn]));
      if (result.error?.code === 'NEEDS_EDIT')
        throw failure({ ...result.error, hint: 'switch to the Edit mode and send it again' }, result);
      if (result.error && result.error.code !== 'CANCELLED') throw failure(result.error, result);
      return { stopReason: result.ok ? 'end_turn' : 'cancelled', _meta: { 'cli-switch': result } };
    })
    .onNotification('session/cancel', ({ params }) => sessions.get(params.sessionId)?.cancel())
    .connect(ndJsonStream(Writable.toWeb(output), Readable.toWeb(input)));

  const closing = AbortSignal.any([signal, connection.signal]);
  if (!closing.aborted) await once(closing, 'abort');
  for (const session of sessions.values()) session.cancel();
  await Promise.all([...sessions.values()].map(({ idle }) => idle));
  input.destroy();
}
