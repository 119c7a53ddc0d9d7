import { existsSync, readFileSync } from 'node:fs';
import {
  type Agent,
  Agent as HttpAgent,
  request as httpRequest,
  type IncomingMessage,
  type OutgoingHttpHeaders,
} from 'node:http';
import type { Protocol } from '../../generated/types.ts';
import type { KeyCredential } from './credentials.ts';
import { outboundProxy } from './outbound-proxy.ts';
import { WIRES } from './protocols/wires.ts';
import { relayUrl } from './relay-url.ts';

// A reasoning model may think this long without sending a byte.
const IDLE_TIMEOUT_MS = 600_000;

async function createAgent(url: URL, env: NodeJS.ProcessEnv): Promise<{ agent: Agent; ca?: string[] }> {
  const proxy = outboundProxy(url, env);
  if (url.protocol === 'http:')
    return {
      agent: proxy
        ? new (await import('http-proxy-agent')).HttpProxyAgent(proxy, { keepAlive: true })
        : new HttpAgent({ keepAlive: true }),
    };
  const files = [env.NODE_EXTRA_CA_CERTS, env.SSL_CERT_FILE].filter((file): file is string =>
    Boolean(file && existsSync(file)),
  );
  const ca =
    files.length > 0
      ? [...(await import('node:tls')).rootCertificates, ...files.map((file) => readFileSync(file, 'utf8'))]
      : undefined;
  const options = { keepAlive: true, ca };
  return {
    agent: proxy
      ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, options)
      : new (await import('node:https')).Agent(options),
    ca,
  };
}

export interface UpstreamRequest {
  method: 'GET' | 'POST';
  path: string;
  protocol: Protocol;
  key: string;
  headers?: OutgoingHttpHeaders;
  body?: Buffer | string;
  signal: AbortSignal;
}

/** Connections to one relay. It follows no redirect, so the key goes nowhere else. */
export class Upstream {
  readonly #credential: KeyCredential;
  readonly #connection: ReturnType<typeof createAgent>;

  constructor(credential: KeyCredential, env: NodeJS.ProcessEnv) {
    this.#credential = credential;
    this.#connection = createAgent(new URL(credential.baseUrl), env);
    // A bad proxy address is reported by the first request.
    this.#connection.catch(() => {});
  }

  async send({ method, path, protocol, key, headers, body, signal }: UpstreamRequest): Promise<IncomingMessage> {
    const { baseUrl, provider, headers: ownHeaders } = this.#credential;
    const { keyHeader } = WIRES[protocol];
    const allHeaders = {
      ...headers,
      ...((provider.auth !== 'native' || !keyHeader) && { authorization: `Bearer ${key}` }),
      ...(provider.auth !== 'bearer' && keyHeader && { [keyHeader]: key }),
      ...ownHeaders,
      // Usage is read from the reply as it passes.
      'accept-encoding': 'identity',
    };
    const url = relayUrl(baseUrl, path);
    const request = url.protocol === 'https:' ? (await import('node:https')).request : httpRequest;
    const connection = await this.#connection;
    return new Promise((resolve, reject) => {
      const outgoing = request(
        url,
        { ...connection, method, headers: allHeaders, signal, timeout: IDLE_TIMEOUT_MS },
        resolve,
      );
      outgoing.on('timeout', () => outgoing.destroy(new Error('no reply for ten minutes')));
      outgoing.on('error', reject).end(body);
    });
  }

  close(): void {
    this.#connection.then(
      ({ agent }) => agent.destroy(),
      () => {},
    );
  }
}
