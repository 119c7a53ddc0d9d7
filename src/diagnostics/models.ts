import type { Warning } from '../../generated/types.ts';
import { PRICE_LIST, priceOf, vendorOf } from '../catalog/models.ts';
import { hostOf } from '../gateway/credentials.ts';
import { idOf, type Target } from '../routing/target.ts';
import { type Inventory, keysInUse } from './listings.ts';
import { type Line, sameKey } from './relay/line.ts';
import { listedModels } from './relay/model-list.ts';
import { targetsOf } from './standing.ts';

/** The models that the tiers use, then those with a known price or, with a line, those that the relay lists. */
export async function listModels(inventory: Inventory, line: Line | null) {
  const { config } = inventory.settings;
  const installed = inventory.agents.filter(({ executable }) => executable);
  const targets = (installed.length > 0 ? installed : inventory.agents).flatMap((agent) => targetsOf(agent, config));
  const lists = await Promise.all(
    line
      ? keysInUse(inventory).map(async (credential) => ({
          credential,
          host: hostOf(credential),
          ids: new Set(await listedModels(line, credential)),
        }))
      : [],
  );
  const others = line
    ? lists.flatMap(({ ids }) => [...ids]).sort()
    : Object.keys({ ...config.prices, ...PRICE_LIST.prices });
  const unlisted = ({ model, agent }: Target): Warning[] =>
    lists
      .filter(({ credential, ids }) => sameKey(credential, agent.credential) && !ids.has(model))
      .map(({ host }) => ({
        code: 'MODEL_NOT_LISTED',
        message: `${host} does not list ${model}; see whether it answers with: cli-switch doctor --live`,
      }));
  const models = [...new Set([...targets.map(({ model }) => model), ...others])].filter(Boolean).map((id) => ({
    id,
    vendor: vendorOf(id)?.id ?? null,
    price: priceOf(id, config.prices),
    used_by: targets
      .filter(({ model }) => model === id)
      .map((target) => ({ agent: idOf(target), tier: target.tier, source: target.modelSource })),
    listed_by: line && lists.filter(({ ids }) => ids.has(id)).map(({ host }) => host),
  }));
  const warnings = [...new Map(targets.flatMap(unlisted).map((warning) => [warning.message, warning])).values()];
  return { data: { models, prices_as_of: PRICE_LIST.as_of }, warnings };
}
