import { z } from 'zod';
import { paragraphs } from '../../catalog/prompts.ts';
import type { RunRequest } from '../../run/request.ts';
import type { Turn } from '../../steps/recap.ts';
import { ApiError } from './api-error.ts';

const DATA_URL = /^data:image\/[\w.+-]+;base64,/i;
const NO_TOOLS = 'the agent uses its own tools, and cannot call those of a client';
const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
// Many clients offer tools with every request, and a model is free to call none of them.
const noToolDemanded = z.enum(['auto', 'none'], NO_TOOLS).nullish();

const part = z.discriminatedUnion(
  'type',
  [
    z.object({ type: z.literal('text'), text: z.string() }),
    z.object({ type: z.literal('refusal'), refusal: z.string() }),
    z.object({
      type: z.literal('image_url'),
      image_url: z.object({ url: z.string().regex(DATA_URL, 'give the image as a base64 data: URL; none is fetched') }),
    }),
  ],
  'only text and image_url parts can be read',
);
const message = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool', 'function']),
  content: z.preprocess((text) => (typeof text === 'string' ? [{ type: 'text', text }] : (text ?? [])), z.array(part)),
});
// Sampling settings are let through unread: clients send them unasked, and an agent CLI takes none.
const shape = z.object({
  model: z.string().default('auto'),
  messages: z.array(message).refine((all) => all.findLast(isSpoken)?.role === 'user', 'the last must be from the user'),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  reasoning_effort: z.preprocess(
    (effort) => (effort === 'none' || effort === 'minimal' ? 'low' : effort),
    z.enum(EFFORTS).nullish(),
  ),
  response_format: z
    .discriminatedUnion('type', [
      z.object({ type: z.literal('text') }),
      z.object({ type: z.literal('json_object') }),
      z.object({ type: z.literal('json_schema'), json_schema: z.object({ schema: z.looseObject({}) }) }),
    ])
    .nullish(),
  n: z.literal(1, 'one request is one run').nullish(),
  tool_choice: noToolDemanded,
  function_call: noToolDemanded,
});

type Message = z.infer<typeof message>;

export interface CompletionRequest {
  model: string;
  stream: boolean;
  streamUsage: boolean;
  run: Pick<RunRequest, 'task' | 'effort' | 'output_schema' | 'turns' | 'attached'>;
}

/** What another model's tools returned counts as part of its answer. */
function isSpoken({ role }: { role: string }): boolean {
  return role !== 'system' && role !== 'developer';
}

const textOf = ({ content }: Message): string =>
  paragraphs(...content.map((each) => (each.type === 'text' ? each.text : each.type === 'refusal' && each.refusal)));

const imagesOf = ({ content }: Message): Buffer[] =>
  content.flatMap((each) =>
    each.type === 'image_url' ? Buffer.from(each.image_url.url.replace(DATA_URL, ''), 'base64') : [],
  );

/** Messages in a row from one side are one request or one answer. The last turn has no answer yet. */
function turnsOf(spoken: Message[]): Turn[] {
  const turns: Turn[] = [];
  for (const [at, each] of spoken.entries()) {
    const opens = each.role === 'user' && spoken[at - 1]?.role !== 'user';
    const turn = (opens ? undefined : turns.pop()) ?? { request: '', answer: '' };
    const side = each.role === 'user' ? 'request' : 'answer';
    turn[side] += `${turn[side] && '\n\n'}${textOf(each)}`;
    turns.push(turn);
  }
  return turns;
}

export function readCompletionRequest(body: unknown): CompletionRequest {
  const { data, error } = shape.safeParse(body);
  if (!data) {
    const [issue] = error.issues;
    const param = issue?.path.join('.') || null;
    throw new ApiError(400, 'invalid_request', `${param ?? 'the request'}: ${issue?.message}`, { param });
  }
  const { messages, response_format: format } = data;
  const turns = turnsOf(messages.filter(isSpoken));
  const images = messages.flatMap(imagesOf);
  const task = turns.pop()?.request.trim() || (images.length > 0 ? 'Explain what the image shows.' : '');
  if (!task) throw new ApiError(400, 'invalid_request', 'messages: the last one is empty', { param: 'messages' });
  const instructions = paragraphs(...messages.filter((each) => !isSpoken(each)).map(textOf));
  const anyObject = format?.type === 'json_object' ? { type: 'object' } : undefined;
  return {
    model: data.model,
    stream: data.stream ?? false,
    streamUsage: data.stream_options?.include_usage ?? false,
    run: {
      task,
      effort: data.reasoning_effort ?? undefined,
      output_schema: format?.type === 'json_schema' ? format.json_schema.schema : anyObject,
      turns,
      attached: { instructions, images },
    },
  };
}
