import { STRATEGIES } from '../catalog/registry.ts';
import { SwitchError } from '../result/errors.ts';
import { suggest } from '../result/suggestion.ts';
import { findName } from '../result/vocabulary.ts';
import { withoutSecrets } from '../validation/yaml-file.ts';

/** The schema cannot list the choices, since any layer may add one under `strategies`. */
export function strategyName(typed: string, own: string[], source?: string): string {
  const names = [...own, ...Object.keys(STRATEGIES)];
  const name = findName(typed, names);
  if (name) return name;
  const problem = { path: [], message: `routing.strategy cannot be "${typed}"`, hint: suggest(typed, names) };
  throw new SwitchError('CONFIG_INVALID', `${source ? `${source}: ` : ''}${withoutSecrets(problem)}`, problem.hint);
}
