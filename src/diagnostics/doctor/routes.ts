import type { Config } from '../../config/settings.ts';
import { type Credential, hostOf } from '../../gateway/credentials.ts';
import { keyProtection } from '../../gateway/endpoint.ts';
import { LOOPBACK } from '../../gateway/outbound-proxy.ts';
import { type Agent, credentialOf } from '../../routing/target.ts';
import { distinctKeys } from '../relay/line.ts';
import { routeObstacleTo, targetsOf } from '../standing.ts';
import { type Check, check, problem } from './check.ts';

function describe(credential: Credential, config: Config): string {
  if (credential.profile === 'login') return `its own login from ${credential.source}`;
  const reach = keyProtection(credential, config) === 'direct' ? ', given to the agent' : '';
  return `${hostOf(credential)}, key from ${credential.source}${reach}`;
}

/** Whether an agent has a key, a protocol and a model for each tier. */
export function checkRoute(agent: Agent, config: Config, needed: boolean): Check {
  const name = `route ${agent.definition.id}`;
  const targets = targetsOf(agent, config);
  const obstacles = targets.flatMap((target) => routeObstacleTo(target, config) ?? []);
  if (obstacles[0]) return problem(name, obstacles[0], needed && obstacles.length === targets.length ? 'fail' : 'warn');
  const credential = credentialOf(agent);
  const models = [...new Set(targets.map(({ model }) => model))].join(', ');
  return check(name, 'ok', `${credential && describe(credential, config)}; ${models}`);
}

export function checkEncryption(agents: Agent[]): Check[] {
  return distinctKeys(agents.map(credentialOf)).flatMap(({ baseUrl, source }) => {
    const { protocol, hostname, host } = new URL(baseUrl);
    if (protocol !== 'http:' || LOOPBACK.test(hostname)) return [];
    const message = `the key from ${source} and your code travel to ${host} unencrypted`;
    return check(`relay ${host}`, 'warn', message, 'use an https URL, unless you trust the network');
  });
}
