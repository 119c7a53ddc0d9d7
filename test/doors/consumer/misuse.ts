// Each line must stay a type error, which it would not if the declarations had decayed to `any`.
import { type RunEvent, run } from 'cli-switch';

export async function misuse(event: RunEvent): Promise<unknown[]> {
  // @ts-expect-error no such tier
  await run({ task: 'explain', tier: 'gold' });
  // @ts-expect-error no such option
  const { data, error } = await run({ task: 'explain', maxTokens: 5 });
  return [
    // @ts-expect-error null before a run exists
    data.status,
    // @ts-expect-error no such code
    error?.code === 'OOPS',
    // @ts-expect-error only some events have text
    event.text,
  ];
}
