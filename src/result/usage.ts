import type { Usage } from '../../generated/types.ts';

export type Tokens = Omit<Usage, 'cost_usd' | 'cost_source'>;

export const NO_USAGE: Usage = {
  input_tokens: 0,
  cached_input_tokens: 0,
  cache_write_tokens: 0,
  output_tokens: 0,
  cost_usd: null,
  cost_source: null,
};

export const totalTokens = (tokens: Tokens): number =>
  tokens.input_tokens + tokens.cached_input_tokens + tokens.cache_write_tokens + tokens.output_tokens;

export const addTokens = (a: Tokens, b: Tokens, sign: 1 | -1 = 1): Tokens => ({
  input_tokens: Math.max(0, a.input_tokens + sign * b.input_tokens),
  cached_input_tokens: Math.max(0, a.cached_input_tokens + sign * b.cached_input_tokens),
  cache_write_tokens: Math.max(0, a.cache_write_tokens + sign * b.cache_write_tokens),
  output_tokens: Math.max(0, a.output_tokens + sign * b.output_tokens),
});

const isEmpty = (usage: Usage): boolean => totalTokens(usage) === 0 && usage.cost_usd === null;

/** One part of unknown cost makes the sum unknown. */
export function addUsage(a: Usage, b: Usage): Usage {
  if (isEmpty(a) || isEmpty(b)) return isEmpty(a) ? b : a;
  if (a.cost_usd === null || b.cost_usd === null) return { ...addTokens(a, b), cost_usd: null, cost_source: null };
  return {
    ...addTokens(a, b),
    cost_usd: roundCost(a.cost_usd + b.cost_usd),
    cost_source: a.cost_source === b.cost_source ? a.cost_source : 'mixed',
  };
}

export const roundCost = (dollars: number): number => Number(dollars.toFixed(10));

/** A count from JSON that another program wrote. */
export const tokenCount = (value: unknown): number => (typeof value === 'number' && value > 0 ? Math.round(value) : 0);

/** For protocols whose input figure includes the cached tokens. */
export function splitInput(input: unknown, cached: unknown, written: unknown, output: unknown): Tokens {
  const fresh = Math.max(0, tokenCount(input) - tokenCount(cached) - tokenCount(written));
  return {
    input_tokens: fresh,
    cached_input_tokens: tokenCount(cached),
    cache_write_tokens: tokenCount(written),
    output_tokens: tokenCount(output),
  };
}
