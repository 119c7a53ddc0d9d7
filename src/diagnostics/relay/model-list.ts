import type { Protocol } from '../../../generated/types.ts';
import { hostOf, type KeyCredential } from '../../gateway/credentials.ts';
import { classifyRelayError, type Exchange, unreachable } from '../../gateway/relay-error.ts';
import { Upstream } from '../../gateway/upstream.ts';
import { SwitchError } from '../../result/errors.ts';
import { type ForeignJson, parseForeignJson } from '../../result/foreign-json.ts';
import { checkSize } from '../../result/limits.ts';
import { type Line, silent } from './line.ts';
import { ANTHROPIC_VERSION } from './probe.ts';

// OpenAI's form first: it has no pages, and nearly every relay serves it.
const LISTS: { protocol: Protocol; path: string; headers?: Record<string, string> }[] = [
  { protocol: 'chat', path: '/v1/models' },
  { protocol: 'responses', path: '/v1/models' },
  { protocol: 'messages', path: '/v1/models?limit=1000', headers: ANTHROPIC_VERSION },
  { protocol: 'gemini', path: '/v1beta/models?pageSize=1000' },
];

async function download(line: Line, credential: KeyCredential, exchange: Exchange): Promise<[number, string]> {
  const list = LISTS.find(({ protocol }) => credential.protocols.includes(protocol));
  if (!list)
    throw new SwitchError('CONFIG_INVALID', 'gateway.protocols is empty', 'remove the key, or name a protocol');
  const key = await line.keyring.key(credential);
  const deadline = AbortSignal.timeout(Math.ceil(line.seconds * 1000));
  const upstream = new Upstream(credential, line.settings.env);
  try {
    const reply = await upstream.send({
      method: 'GET',
      ...list,
      key,
      signal: AbortSignal.any([line.signal, deadline]),
    });
    let body = '';
    for await (const text of reply.setEncoding('utf8')) {
      body += text;
      checkSize('context', body.length, `the model list of ${exchange.host}`);
    }
    return [reply.statusCode ?? 502, body];
  } catch (thrown) {
    line.signal.throwIfAborted();
    if (thrown instanceof SwitchError) throw thrown;
    throw deadline.aborted ? silent(exchange.host, line.seconds) : unreachable(thrown as Error, exchange);
  } finally {
    upstream.close();
  }
}

/** The ids of the models that a relay or a vendor says it serves. */
export async function listedModels(line: Line, credential: KeyCredential): Promise<string[]> {
  const host = hostOf(credential) ?? '';
  const exchange = { host, keySource: credential.source, model: 'its model list', protocol: 'model list' };
  const [status, body] = await download(line, credential, exchange);
  const json = parseForeignJson(body);
  const entries = status < 300 && [json?.data, json?.models, json].find(Array.isArray);
  if (entries) {
    const ids = entries.map((entry: ForeignJson) => entry?.id ?? entry?.name?.replace?.(/^models\//, '') ?? entry);
    return [...new Set(ids.filter((id): id is string => typeof id === 'string'))];
  }
  const error = classifyRelayError(status, line.redactor.text(body), exchange);
  if (error.scope !== 'endpoint') throw error;
  throw new SwitchError(
    error.code,
    error.message,
    'not every relay has one; try your models with: cli-switch doctor --live',
  );
}
