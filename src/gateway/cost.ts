import type { Price, Usage } from '../../generated/types.ts';
import { priceOf, vendorOf } from '../catalog/models.ts';
import { roundCost, type Tokens, totalTokens } from '../result/usage.ts';

const CACHE_WRITE_MULTIPLE = 1.25;

function listCost(tokens: Tokens, price: Price, multiples: { input: number; output: number }): number {
  const input =
    tokens.input_tokens * price.input +
    tokens.cached_input_tokens * (price.cached_input ?? price.input) +
    tokens.cache_write_tokens * (price.cache_write ?? price.input * CACHE_WRITE_MULTIPLE);
  return roundCost((input * multiples.input + tokens.output_tokens * price.output * multiples.output) / 1e6);
}

interface Pricing {
  model: string;
  prices: Record<string, Price>;
  relayCost?: number;
  /** Long-context rates apply to single requests, not to a sum. */
  oneRequest: boolean;
}

export function withCost(tokens: Tokens, { model, prices, relayCost, oneRequest }: Pricing): Usage {
  // Relays report 0 for a model that they have no price for.
  if (relayCost !== undefined && (relayCost > 0 || (relayCost === 0 && model.endsWith(':free'))))
    return { ...tokens, cost_usd: relayCost, cost_source: 'relay' };
  const price = priceOf(model, prices);
  if (!price || totalTokens(tokens) === 0) return { ...tokens, cost_usd: null, cost_source: null };
  const long = oneRequest && !Object.hasOwn(prices, model) ? vendorOf(model)?.long_context : undefined;
  const multiples = long && totalTokens(tokens) - tokens.output_tokens > long.above ? long : { input: 1, output: 1 };
  return { ...tokens, cost_usd: listCost(tokens, price, multiples), cost_source: 'price_table' };
}
