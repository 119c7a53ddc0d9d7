import models from '../../generated/registry/models.ts';
import type { Price } from '../../generated/types.ts';
import { PROVIDERS, type Provider } from './registry.ts';

export const PRICE_LIST = models as { as_of: string; prices: Record<string, Price> };

export const vendorOf = (model: string): Provider | undefined =>
  PROVIDERS.find(({ model_pattern }) => model_pattern !== undefined && new RegExp(model_pattern, 'i').test(model));

/** A vendor's model id as the provider spells it. */
export function spell(model: string, provider: Provider): string {
  if (provider.spelling !== 'vendor_slash_dotted') return model;
  return `${vendorOf(model)?.id}/${model.replace(/(\d)-(\d)/g, '$1.$2')}`;
}

const withoutSpelling = (model: string): string =>
  model
    .toLowerCase()
    .replace(/^.*\//, '')
    .replaceAll('.', '-')
    .replace(/-(\d{8}|\d{4}-\d\d-\d\d)$/, '');

export function priceOf(model: string, ownPrices: Record<string, Price>): Price | null {
  const entries = [...Object.entries(ownPrices), ...Object.entries(PRICE_LIST.prices)];
  const match =
    Object.entries(ownPrices).find(([id]) => id === model) ??
    entries.find(([id]) => withoutSpelling(id) === withoutSpelling(model));
  return match?.[1] ?? null;
}
