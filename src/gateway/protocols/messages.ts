import type { ForeignJson } from '../../result/foreign-json.ts';
import { type Tokens, tokenCount } from '../../result/usage.ts';
import { reportedCost, type Wire, withModelInBody } from './wire.ts';

export const messagesTokens = (usage: ForeignJson): Tokens => ({
  input_tokens: tokenCount(usage.input_tokens),
  cached_input_tokens: tokenCount(usage.cache_read_input_tokens),
  cache_write_tokens: tokenCount(usage.cache_creation_input_tokens),
  output_tokens: tokenCount(usage.output_tokens),
});

export const messages: Wire = {
  generatePath: /^\/v1\/messages$/,
  sidePath: /^\/v1\/messages\/count_tokens$/,
  keyHeader: 'x-api-key',
  route: withModelInBody,
  read(event) {
    const { model, usage } = event.message ?? event;
    // A closing event repeats only the counts that it knows; zeros must not erase the opening event's.
    const tokens = usage && Object.fromEntries(Object.entries(messagesTokens(usage)).filter(([, count]) => count > 0));
    return {
      model,
      tokens,
      cost: reportedCost(usage),
      finished: event.type === 'message_stop' || event.type === 'message',
      stopReason: (event.delta ?? event).stop_reason,
      failed: event.type === 'error' || Boolean(event.error),
    };
  },
};
