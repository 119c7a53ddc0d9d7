import { SwitchError } from '../result/errors.ts';
import { shortHash } from '../workspace/claim.ts';

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export function parseShard(typed = '1/1'): Shard {
  const [index = 0, count = 0] = /^(\d{1,9})\/(\d{1,9})$/.exec(typed.replaceAll(' ', ''))?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count)
    throw new SwitchError('USAGE', `--shard cannot be "${typed}"`, 'write it as I/N, with I from 1 to N, as in 2/3');
  return { index, count };
}

/** By the id alone, so that a task stays in its shard when others are added, moved or removed. */
export const inShard = (id: string, { index, count }: Shard): boolean =>
  Number.parseInt(shortHash(id).slice(0, 12), 16) % count === index - 1;
