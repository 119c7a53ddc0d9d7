import type { ForeignJson } from '../../result/foreign-json.ts';
import type { Tokens } from '../../result/usage.ts';

/** What one stream event, or a whole reply, says. */
export interface Reading {
  model?: unknown;
  tokens?: Partial<Tokens>;
  cost?: unknown;
  finished?: boolean;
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

export const withModelInBody = (request: ModelRequest, model: string): ModelRequest =>
  request.body.model === model ? request : { ...request, body: { ...request.body, model } };
