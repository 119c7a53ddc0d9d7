import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunData, RunOptions } from '../../../generated/types.ts';
import { seconds } from '../../report/table.ts';
import { run } from '../../run/entry.ts';
import { withScratchDir } from '../../workspace/store.ts';
import { fromResultError } from './api-error.ts';
import { replyTo } from './completion-reply.ts';
import { type CompletionRequest, readCompletionRequest } from './completion-request.ts';
import { type Exchange, readJson, type Service } from './exchange.ts';
import { pinsOf } from './models.ts';

/** A run takes instructions and images as files. */
function asFiles({ instructions, images }: CompletionRequest, dir: string): Pick<RunOptions, 'instructions' | 'image'> {
  const save = (name: string, content: string | Buffer): string => {
    writeFileSync(join(dir, name), content);
    return join(dir, name);
  };
  return {
    instructions: instructions.trim() ? [save('the system message', instructions)] : undefined,
    image: images.length > 0 ? images.map((bytes, at) => save(`image-${at + 1}`, bytes)) : undefined,
  };
}

export async function complete(service: Service, exchange: Exchange): Promise<void> {
  const { response, signal } = exchange;
  const { base, log } = service;
  const asked = readCompletionRequest(await readJson(exchange));
  const pins = await pinsOf(service, asked.model);
  const { onEvent, succeed } = replyTo(response, asked);
  const result = await withScratchDir(base.env, (dir) =>
    run({ ...base, ...asked.options, ...pins, ...asFiles(asked, dir), turns: asked.turns, signal, onEvent }),
  );
  const { data, error } = result;
  if (data) log(`run ${data.run_id}: ${error?.code ?? data.status} in ${seconds(data.duration_ms)}`);
  if (!error) return succeed(result, data as RunData);
  // A repeat would start from half of the work.
  const edited = data?.changes?.delivery === 'applied' && data.changes.files.length > 0;
  throw fromResultError({ ...error, retryable: error.retryable && !edited }, data?.run_id);
}
