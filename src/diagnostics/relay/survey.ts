import type { Protocol } from '../../../generated/types.ts';
import type { KeyCredential } from '../../gateway/credentials.ts';
import { RelayError } from '../../gateway/relay-error.ts';
import type { SwitchError } from '../../result/errors.ts';
import { type Agent, targetFor } from '../../routing/target.ts';
import type { Line } from './line.ts';
import { probe } from './probe.ts';

/** What one key's relay or vendor was seen to do. */
export interface RelaySurvey {
  credential: KeyCredential;
  spoken: Protocol[];
  /** Each protocol that is not there, with the reply that showed it. */
  absent: Map<Protocol, SwitchError>;
  /** Why no request can work, whatever its model. */
  failure: SwitchError | null;
  /** Null when the model answers. Each question is put once. */
  ask(protocol: Protocol, model: string): Promise<SwitchError | null>;
}

/** A complaint about the model, the account or the request still comes from the endpoint. */
const showsEndpoint = (error: SwitchError | null): boolean =>
  error === null ||
  (error instanceof RelayError && ['model', 'request'].includes(error.scope) && error.code !== 'GATEWAY_UNAVAILABLE');

// Some relays answer an unknown path with their web page.
const showsAbsence = (error: SwitchError): boolean => error.code === 'GATEWAY_INCOMPATIBLE' && !showsEndpoint(error);

/** Tries each protocol once, with the economy model of an agent that speaks it. */
export async function survey(line: Line, credential: KeyCredential, agents: Agent[]): Promise<RelaySurvey> {
  const asked = new Map<string, Promise<SwitchError | null>>();
  const ask: RelaySurvey['ask'] = (protocol, model) => {
    const answer = asked.get(`${protocol} ${model}`) ?? probe(line, credential, protocol, model);
    asked.set(`${protocol} ${model}`, answer);
    return answer;
  };
  const targets = agents
    .toSorted((one, other) => Number(other.executable !== null) - Number(one.executable !== null))
    .map((agent) => targetFor({ ...agent, credential }, 'economy', line.settings.config));
  const answers = await Promise.all(
    [...new Set([...credential.protocols, ...credential.provider.protocols])].map(async (protocol) => {
      const target = targets.find((each) => each.protocol === protocol) ?? targets[0];
      return { protocol, error: await ask(protocol, target?.model ?? '') };
    }),
  );
  const spoken = answers.filter(({ error }) => showsEndpoint(error)).map(({ protocol }) => protocol);
  const errors = answers.flatMap(({ error }) => error ?? []);
  return {
    credential,
    spoken,
    absent: new Map(
      answers.flatMap(({ protocol, error }) => (error && showsAbsence(error) ? [[protocol, error]] : [])),
    ),
    failure: spoken.length > 0 ? null : (errors.find((error) => !showsAbsence(error)) ?? errors[0] ?? null),
    ask,
  };
}
