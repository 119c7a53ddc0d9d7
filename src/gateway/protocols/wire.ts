import type { ForeignJson } from '../../result/foreign-json.ts';
import { roundCost, type Tokens } from '../../result/usage.ts';

/** What one stream event, or a whole reply, says. */
export interface Reading {
  model?: unknown;
  tokens?: Partial<Tokens>;
  cost?: unknown;
  finished?: boolean;
  /** Why the model stopped, in the protocol's words. */
  stopReason?: unknown;
  failed?: boolean;
}

export interface ModelRequest {
  path: string;
  body: ForeignJson;
}

export interface Wire {
  /** The endpoint whose failure is the step's. */
  generatePath: RegExp;
  /** Other endpoints that an agent may call, and can do without. */
  sidePath?: RegExp;
  /** The protocol's own header for the key, when it is not `authorization`. */
  keyHeader?: string;
  /** Makes the request name the routed model, whatever the agent asked for. Returns `request` when it already does. */
  route(request: ModelRequest, model: string): ModelRequest;
  read(event: ForeignJson): Reading;
}

/** With the user's own provider key, OpenRouter's `cost` is only its fee, and the provider bills the rest. */
export function reportedCost(usage: ForeignJson): unknown {
  if (!usage?.is_byok) return usage?.cost;
  const upstream = usage.cost_details?.upstream_inference_cost;
  return typeof upstream === 'number' ? roundCost(upstream + (Number(usage.cost) || 0)) : undefined;
}

export const withModelInBody = (request: ModelRequest, model: string): ModelRequest =>
  request.body.model === model ? request : { ...request, body: { ...request.body, model } };
