import { splitInput } from '../../result/usage.ts';
import { reportedCost, type Wire, withModelInBody } from './wire.ts';

export const responses: Wire = {
  generatePath: /^\/v1\/responses$/,
  sidePath: /^\/v1\/(responses\/(compact|input_tokens)|alpha\/search)$/,
  route: withModelInBody,
  read(event) {
    const { model, usage, error, incomplete_details: incomplete } = event.response ?? event;
    const details = usage?.input_tokens_details;
    return {
      model,
      tokens:
        usage &&
        splitInput(usage.input_tokens, details?.cached_tokens, details?.cache_write_tokens, usage.output_tokens),
      cost: reportedCost(usage),
      finished: /^response\.(completed|incomplete|done)$/.test(event.type) || Array.isArray(event.output),
      stopReason: incomplete?.reason,
      failed: event.type === 'error' || event.type === 'response.failed' || Boolean(error),
    };
  },
};
