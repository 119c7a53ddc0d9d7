import type { ErrorCode } from '../../generated/types.ts';
import { SwitchError } from '../result/errors.ts';
import { type ForeignJson, parseForeignJson } from '../result/foreign-json.ts';

/** What is at fault, and so what another attempt would have to change. */
export type Scope = 'relay' | 'endpoint' | 'model' | 'request';

export class RelayError extends SwitchError {
  readonly scope: Scope;
  retryAfterMs: number | undefined;

  constructor(code: ErrorCode, scope: Scope, message: string, hint: string) {
    super(code, message, hint);
    this.scope = scope;
  }

  get transient(): boolean {
    return this.code === 'RATE_LIMITED' || this.code === 'GATEWAY_UNAVAILABLE';
  }
}

/** Who was asked for what, for messages. */
export interface Exchange {
  host: string;
  keySource: string;
  model: string;
  protocol: string;
}

const QUOTA =
  /insufficient[_ ](user_)?(quota|credits?|balance|funds)|credit balance|budget[_ ](has been |limit )?exceeded|quota is not enough|exceeded ?budget|key limit exceeded|exceeded your current quota|^quota exceeded\. check|usage limit|额度|余额不足/i;
const MODEL =
  /model_not_found|not a valid model|(invalid|unknown|unsupported|no such) model|model\b.{0,120}\b(not found|does not exist|not exist|not available)|not allowed to access model|access to (the )?model|no endpoints found|no available channel|no healthy deployments for this model|无可用渠道|无权访问模型/i;
const OVERFLOW =
  /context[_ ](length|window|size)|maximum model length|prompt[_ ]is too long|prompt_too_long|maximum context|too many (input )?tokens|input token count|ran out of room|request_too_large/i;
// LiteLLM without a database says so of every key but its master key.
const BAD_KEY = /api[_ ]key (is )?(not valid|invalid)|invalid[_ ](x-)?api[_ -]key|not logged in|no connected db/i;
const BLOCKED = /moderation|flagged|guardrail|content[_ ]policy|request blocked/i;
// Errors inside a stream name their kind instead of a status.
const STATUS_OF_KIND: [RegExp, number][] = [
  [/authentication|unauthenticated|unauthorized/i, 401],
  [/billing/i, 402],
  [/permission/i, 403],
  [/rate[_ ]?limit|resource_exhausted|too many requests/i, 429],
  [/invalid_(request|argument|prompt)/i, 400],
];

const CHECK_LIVE = 'check it with: cli-switch doctor --live';

function readBody(body: string): { detail: string; kind: string; status: number | undefined } {
  const json: ForeignJson = [parseForeignJson(body)].flat()[0];
  const error = json?.error ?? json?.response?.error ?? json;
  const text =
    typeof error === 'string' ? error : (error?.message ?? error?.detail ?? (isWebPage(body) ? 'a web page' : body));
  const code = Number(error?.code ?? error?.status);
  // OpenRouter says only "Provider returned error", and keeps the provider's words apart.
  const parts = [text, error?.metadata?.raw ?? ''].map((part) =>
    typeof part === 'string' ? part : JSON.stringify(part),
  );
  return {
    detail: parts.join(' ').replace(/\s+/g, ' ').trim(),
    kind: [error?.type, error?.code, error?.status, error?.metadata?.limit_source].filter(Boolean).join(' '),
    status: code >= 400 && code < 600 ? code : undefined,
  };
}

export const isWebPage = (body: string): boolean => /^\s*</.test(body);

/** Relays use some statuses for more than one thing. */
function meantStatus(given: number | undefined, words: string): number {
  const status = given ?? STATUS_OF_KIND.find(([pattern]) => pattern.test(words))?.[1] ?? 500;
  // OpenRouter holds credit for open requests, and frees it when they end.
  if (status === 402 && /in_flight_budget/.test(words)) return 429;
  // It is the prompt that is refused, not the key.
  return status === 403 && BLOCKED.test(words) ? 400 : status;
}

/** `httpStatus` is null for an error inside a stream. `body` must be redacted, since it is cut short here. */
export function classifyRelayError(
  httpStatus: number | null,
  body: string,
  { host, keySource, model, protocol }: Exchange,
): RelayError {
  const { detail, kind, status: ownStatus } = readBody(body);
  const words = `${detail.slice(0, 2000)} ${kind}`;
  const status = meantStatus(httpStatus ?? ownStatus, words);
  const said = `(${httpStatus ?? 'error'} from ${host}${detail && `: ${detail.slice(0, 400)}`})`;
  // Google words its per-minute limits like an empty account.
  const perMinute = /RESOURCE_EXHAUSTED/.test(words) && !/per ?day/i.test(words);
  if (status === 402 || (QUOTA.test(words) && !perMinute))
    return new RelayError(
      'QUOTA_EXCEEDED',
      'model',
      `the relay has no credit or quota left ${said}`,
      `add credit for the key from ${keySource}, or raise its limit`,
    );
  const overloaded = status === 429 || (status >= 500 && httpStatus !== null && !/model_not_found/.test(kind));
  if (!overloaded && (MODEL.test(words) || (status === 404 && /\bmodel\b/i.test(words)))) {
    return new RelayError(
      'MODEL_NOT_FOUND',
      'model',
      `the relay does not serve ${model} ${said}`,
      'pick one from `cli-switch list models --live`, and set it with --model or gateway.models',
    );
  }
  if (status === 401 || status === 403 || BAD_KEY.test(words))
    return new RelayError(
      'AUTH_FAILED',
      'relay',
      `the relay refused the key ${said}`,
      `key from ${keySource}; ${CHECK_LIVE}`,
    );
  if (status === 429)
    return new RelayError(
      'RATE_LIMITED',
      'model',
      `the relay is rate-limiting ${model} ${said}`,
      'retry the job later, or add another model to routing.fallback',
    );
  if (status === 413 || OVERFLOW.test(words))
    return new RelayError(
      'CONTEXT_OVERFLOW',
      'request',
      `the conversation is too long for ${model} ${said}`,
      'give less context, split the task, or use a model with a larger window',
    );
  if (status === 404 || status === 405 || status === 501) {
    return new RelayError(
      'GATEWAY_INCOMPATIBLE',
      'endpoint',
      `the relay has no ${protocol} endpoint ${said}`,
      `correct the relay URL, or list what it speaks in gateway.protocols; ${CHECK_LIVE}`,
    );
  }
  if (status >= 500 || status === 408 || status === 409)
    return new RelayError('GATEWAY_UNAVAILABLE', 'model', `the relay failed ${said}`, 'retry the job later');
  if (status >= 400)
    return new RelayError(
      'GATEWAY_INCOMPATIBLE',
      'request',
      `the relay rejected the request ${said}`,
      `try another agent or model; ${CHECK_LIVE}`,
    );
  return new RelayError(
    'GATEWAY_INCOMPATIBLE',
    'relay',
    `the relay's reply is not a model's ${said}`,
    `set the relay URL to its API address, not to a web page or a redirect; ${CHECK_LIVE}`,
  );
}

export function unreachable(cause: NodeJS.ErrnoException, { host }: Exchange): RelayError {
  if (/CERT|SSL|TLS|EPROTO|UNABLE_TO_VERIFY/.test(cause.code ?? '')) {
    return new RelayError(
      'GATEWAY_INCOMPATIBLE',
      'relay',
      `no secure connection to ${host} (${cause.message.trim()})`,
      'for a private CA, set NODE_EXTRA_CA_CERTS or SSL_CERT_FILE; else check http or https in the relay URL',
    );
  }
  // A reset may be one upstream's doing; anything else means that nobody is there.
  const scope = cause.code === 'ECONNRESET' ? 'model' : 'relay';
  return new RelayError(
    'GATEWAY_UNAVAILABLE',
    scope,
    `cannot reach the relay at ${host} (${cause.code ?? cause.message})`,
    'check the relay URL and the network, then retry the job',
  );
}

export const cutShort = ({ host }: Exchange): RelayError =>
  new RelayError('GATEWAY_UNAVAILABLE', 'model', `the reply from ${host} was cut short`, 'retry the job later');
