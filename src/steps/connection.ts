import { lstatSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Endpoint } from '../agents/adapter.ts';
import type { Credential, LoginCredential } from '../gateway/credentials.ts';
import { directEndpoint, keyProtection, proxyEndpoint } from '../gateway/endpoint.ts';
import { type KeyProxy, startProxy } from '../gateway/proxy.ts';
import type { Target } from '../routing/target.ts';
import type { ActiveStep, Run } from './run.ts';

/** How one step's agent reaches its model. */
export interface Connection {
  endpoint: Endpoint | null;
  proxy: KeyProxy | null;
  env: Record<string, string>;
  /** Files outside the private HOME that the agent must be able to write. */
  writable: string[];
  close(): Promise<void>;
}

const tokensIn = (text: string): string[] =>
  [...text.matchAll(/"[^"]*(?:token|key)"\s*:\s*"([^"]+)"/gi)].map(([, token = '']) => token);

/** A login is linked, never copied: its refresh token rotates, and a copy would log the user out. */
function lendLogin({ env, file }: LoginCredential, run: Run, home: string): Connection {
  if (!file) return { endpoint: null, proxy: null, env, writable: [], async close() {} };
  const real = realpathSync(file.path);
  const link = join(home, file.underHome);
  run.redactor.add(tokensIn(readFileSync(real, 'utf8')));
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(real, link);
  const folder = realpathSync(dirname(link));
  return {
    endpoint: null,
    proxy: null,
    env,
    writable: [real],
    async close() {
      // An agent that saves by renaming has replaced the link with the renewed login.
      if (lstatSync(link, { throwIfNoEntry: false })?.isFile() && realpathSync(dirname(link)) === folder)
        writeFileSync(real, readFileSync(link));
      run.redactor.add(tokensIn(readFileSync(real, 'utf8')));
    },
  };
}

export async function connect(
  run: Run,
  step: ActiveStep,
  { model, protocol }: Target,
  credential: Credential,
  place: { home: string; ready: Promise<unknown> },
): Promise<Connection> {
  const { config, env } = run.settings;
  const protection = keyProtection(credential, config);
  run.keyProtections.add(protection);
  if (protection !== 'proxied') await place.ready;
  if (credential.profile === 'login') return lendLogin(credential, run, place.home);
  if (!protocol) throw new Error('the route has no protocol');
  const key = await run.keyring.key(credential);
  if (protection === 'direct')
    return {
      endpoint: directEndpoint(credential, protocol, key),
      proxy: null,
      env: {},
      writable: [],
      async close() {},
    };
  const proxy = await startProxy(
    {
      credential,
      protocol,
      model,
      env,
      prices: config.prices,
      maxRetries: config.gateway.max_retries,
      keyring: run.keyring,
      meter: step.meter,
      health: run.health,
      redactor: run.redactor,
      ready: place.ready,
      onUsage: (usage) => step.emit({ type: 'usage', usage }),
      onRetry: (message) => step.emit({ type: 'error', message }),
    },
    step.fail,
  );
  return {
    endpoint: proxyEndpoint(proxy.url, protocol, proxy.token),
    proxy,
    env: {},
    writable: [],
    close: proxy.close,
  };
}
