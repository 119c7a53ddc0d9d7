import type { Feature } from '../../generated/types.ts';
import { priceOf, vendorOf } from '../catalog/models.ts';
import type { Config } from '../config/settings.ts';
import type { Caps } from '../gateway/meter.ts';
import { SwitchError } from '../result/errors.ts';
import type { Target } from './target.ts';

export interface Needs {
  features: Feature[];
  caps: Caps;
}

/** Everything that keeps a target from running, the most basic first. */
export function obstaclesTo(
  { agent, model, protocol }: Target,
  { features, caps }: Needs,
  config: Config,
): SwitchError[] {
  const { definition, executable, credential } = agent;
  const { id, name, command, install } = definition;
  const found: SwitchError[] = [];
  if (!executable) {
    const path = config.agents[id]?.path;
    const message = path
      ? `agents.${id}.path is ${path}, which is not an executable file`
      : `${name} is not installed (no ${command} on PATH or in the usual folders)`;
    found.push(
      new SwitchError(
        'AGENT_NOT_FOUND',
        message,
        `${install ? `install it with \`${install}\`` : 'install it'}, or set agents.${id}.path`,
      ),
    );
  }
  for (const feature of features.filter((each) => !definition.features?.includes(each))) {
    found.push(
      new SwitchError(
        'USAGE',
        `${name} does not support --${feature}`,
        'pick an agent that does; see: cli-switch capabilities',
      ),
    );
  }
  if (credential instanceof SwitchError) return [...found, credential];
  if (credential.profile !== 'login' && !protocol) {
    const message = `${name} needs the ${definition.protocols.join(' or ')} protocol, and the relay speaks ${credential.protocols.join(', ')}`;
    found.push(
      new SwitchError('GATEWAY_INCOMPATIBLE', message, 'use an agent that fits, or correct gateway.protocols'),
    );
  }
  const vendor = vendorOf(model);
  const ownApi =
    credential.profile === 'login' || ('baseUrl' in credential && credential.baseUrl === credential.provider.base_url);
  if (ownApi && credential.provider.models && vendor && vendor !== credential.provider) {
    found.push(
      new SwitchError(
        'USAGE',
        `${model} is ${vendor.name}'s model, and ${name} would ask ${credential.provider.name} for it`,
        "use a relay that serves it, or that vendor's own agent",
      ),
    );
  }
  if (
    (caps.dollars ?? caps.tokens) !== undefined &&
    (credential.profile === 'login' || config.gateway.mode === 'direct')
  ) {
    const cause = credential.profile === 'login' ? 'its own login' : 'gateway.mode: direct';
    found.push(
      new SwitchError(
        'USAGE',
        `a cap cannot be enforced on ${name} with ${cause}, which bypasses the proxy`,
        'use a key in proxy mode, or run without a cap',
      ),
    );
  } else if (caps.dollars !== undefined && !priceOf(model, config.prices)) {
    found.push(
      new SwitchError(
        'USAGE',
        `a dollar budget cannot be enforced: ${model} has no known price`,
        `add it under prices in your config, or use --max-tokens`,
      ),
    );
  }
  return found;
}
