import { splitInput } from '../../result/usage.ts';
import { reportedCost, type Wire, withModelInBody } from './wire.ts';

export const chat: Wire = {
  generatePath: /^\/v1\/chat\/completions$/,
  route(request, model) {
    const { path, body } = withModelInBody(request, model);
    // A stream reports its usage only when asked to.
    if (!body.stream || body.stream_options?.include_usage) return body === request.body ? request : { path, body };
    return { path, body: { ...body, stream_options: { ...body.stream_options, include_usage: true } } };
  },
  read({ model, usage, error, choices }) {
    const details = usage?.prompt_tokens_details;
    return {
      model,
      tokens:
        usage &&
        splitInput(usage.prompt_tokens, details?.cached_tokens, details?.cache_write_tokens, usage.completion_tokens),
      cost: reportedCost(usage),
      finished: Boolean(choices?.[0]?.finish_reason),
      stopReason: choices?.[0]?.finish_reason,
      failed: Boolean(error),
    };
  },
};
