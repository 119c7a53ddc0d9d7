import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { ApiError } from './api-error.ts';

// Any port, since a tunnel may use another. A page that rebinds its own name to this address still sends that name.
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Throws unless the request has the token and comes from a program on this machine or from the server's own page. */
export function admit({ headers }: IncomingMessage, url: URL, token: string): void {
  const { host = '', origin, authorization = '' } = headers;
  if (!LOOPBACK_HOST.test(host))
    throw new ApiError(403, 'invalid_host', 'the Host header must be 127.0.0.1 or localhost');
  if (origin !== undefined && origin !== `http://${host}`)
    throw new ApiError(403, 'invalid_origin', 'other web pages may not call this server');
  // Not a cookie: a browser would send that to every other port of this machine too.
  const given = /^Bearer +(.+)$/i.exec(authorization)?.[1] ?? (url.pathname === '/' && url.searchParams.get('token'));
  if (!given || !timingSafeEqual(digest(given), digest(token)))
    throw new ApiError(
      401,
      'invalid_api_key',
      'the token is missing or wrong; use the one that cli-switch serve printed, as the API key or as /?token=TOKEN',
    );
}
