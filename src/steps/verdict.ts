import { join } from 'node:path';
import type { Final } from '../agents/adapter.ts';
import { type Credential, hostOf } from '../gateway/credentials.ts';
import type { KeyProxy } from '../gateway/proxy.ts';
import { classifyRelayError, RelayError } from '../gateway/relay-error.ts';
import { SwitchError } from '../result/errors.ts';
import type { Target } from '../routing/target.ts';
import type { Run } from './run.ts';
import type { Observation } from './watch-agent.ts';

const RELAY_WORDS =
  /API Error|status:? \d{3}|stream disconnected|error sending request|connect|quota|logged in|ran out of room/i;

/** Without the proxy, the agent's own words are all that tells a relay's fault from its own. */
function reportedFailure(
  { text, httpStatus }: Final,
  { model, protocol }: Target,
  credential: Credential,
): RelayError | null {
  if (!httpStatus && !RELAY_WORDS.test(text)) return null;
  const exchange = {
    host: hostOf(credential) ?? credential.provider.name,
    keySource: credential.source,
    model,
    protocol: protocol ?? '',
  };
  return classifyRelayError(httpStatus ?? null, text, exchange);
}

/** The agent's final event, if the step succeeded. Its exit code decides nothing: every agent exits 0 on some failure. */
export function requireSuccess(
  { final, exitCode, stderr }: Observation,
  target: Target,
  credential: Credential,
  proxy: KeyProxy | null,
  { redactor, settings: { home } }: Pick<Run, 'redactor' | 'settings'>,
): Final {
  const { id, name, file, adapter, tested_versions: tested } = target.agent.definition;
  if (proxy?.lastFailure) throw proxy.lastFailure;
  if (proxy?.earlyStop)
    throw new SwitchError(
      'AGENT_FAILED',
      `the model did not complete its last reply (${proxy.earlyStop})`,
      'narrow the task, raise the output limit in the relay, or try another --model',
    );
  if (final?.ok && proxy?.replies !== 0) return final;
  if (final?.ok)
    throw new SwitchError(
      'AGENT_FAILED',
      `${name} finished without calling the model: ${redactor.text(final.text).slice(0, 500)}`,
      `check it with: cli-switch doctor --live`,
    );
  const said = final && redactor.text(final.text);
  const reported = final && said && !proxy && reportedFailure({ ...final, text: said }, target, credential);
  if (reported instanceof RelayError) throw reported;
  const cause = said?.slice(0, 1500) || stderr || 'it printed no reason';
  if (proxy ? proxy.replies > 0 : final)
    throw new SwitchError(
      'AGENT_FAILED',
      `${name} ${final ? 'failed' : `ended (exit ${exitCode ?? 'by signal'}) without a final event`}: ${cause}`,
      'run it again, or try another agent with --agent',
    );
  const isUsersOwn = file && !adapter && !tested;
  const hint = isUsersOwn
    ? `check \`args\` and \`env\` in ${file}${proxy ? ', which must pass {{key}} and {{base_url}} or {{origin}}' : ''}; see its command with: cli-switch resolve --agent ${id}`
    : `if a new release renamed a flag, set \`replace_args: { --old: --new }\` in ${file ?? join(home, 'agents', `${id}.yaml`)} (see docs/agents.md), and check agents.${id}.args`;
  throw new SwitchError('AGENT_FAILED', `${name} did not start (exit ${exitCode ?? 'by signal'}): ${cause}`, hint);
}
