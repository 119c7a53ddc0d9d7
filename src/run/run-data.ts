import type { Protections, RunData } from '../../generated/types.ts';
import { keyProtection } from '../gateway/endpoint.ts';
import { NO_USAGE } from '../result/usage.ts';
import { credentialOf } from '../routing/target.ts';
import type { Sandbox } from '../sandbox/detect.ts';
import type { Prepared } from './prepare.ts';

const WEAKEST_FIRST = ['login', 'direct', 'proxied'] as const;

export const weakestKeyProtection = (seen: Protections['key'][]): Protections['key'] =>
  WEAKEST_FIRST.find((each) => seen.includes(each)) ?? null;

/** A run before anything has happened. */
export function plannedData({ plan, settings }: Prepared, sandbox: Sandbox): RunData {
  const credentials = [...plan.members, plan.planner, plan.reviewer].flatMap(
    (lane) => (lane && credentialOf(lane.target.agent)) ?? [],
  );
  return {
    run_id: null,
    conversation_id: null,
    status: 'planned',
    duration_ms: 0,
    route: plan.route,
    answer: null,
    output: null,
    changes: null,
    tests: null,
    review: null,
    steps: [],
    candidates: null,
    usage: NO_USAGE,
    protections: {
      key: weakestKeyProtection(credentials.map((credential) => keyProtection(credential, settings.config))),
      sandbox: sandbox.kind,
    },
    ready: null,
    missing: null,
    preview: null,
  };
}
