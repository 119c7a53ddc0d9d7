import type { RunData } from '../../../generated/types.ts';
import { seconds } from '../../report/table.ts';
import { run } from '../../run/entry.ts';
import { fromResultError } from './api-error.ts';
import { replyTo } from './completion-reply.ts';
import { readCompletionRequest } from './completion-request.ts';
import { type Exchange, readJson, type Service } from './exchange.ts';
import { pinsOf } from './models.ts';

export async function complete(service: Service, exchange: Exchange): Promise<void> {
  const { response, signal } = exchange;
  const { base, log } = service;
  const asked = readCompletionRequest(await readJson(exchange));
  const pins = await pinsOf(service, asked.model);
  const { onEvent, succeed } = replyTo(response, asked);
  const result = await run({ ...base, ...asked.run, ...pins, signal, onEvent });
  const { data, error } = result;
  if (data) log(`run ${data.run_id}: ${error?.code ?? data.status} in ${seconds(data.duration_ms)}`);
  if (!error) return succeed(result, data as RunData);
  // A repeat would start from half of the work.
  const edited = data?.changes?.delivery === 'applied' && data.changes.files.length > 0;
  throw fromResultError({ ...error, retryable: error.retryable && !edited }, data?.run_id);
}
