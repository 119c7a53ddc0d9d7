import { createParser } from 'eventsource-parser';
import { parseForeignJson } from '../result/foreign-json.ts';
import { checkSize } from '../result/limits.ts';
import type { Tokens } from '../result/usage.ts';
import type { Wire } from './protocols/wire.ts';

const EARLY_STOP =
  /length|max_|context_window|content_filter|refusal|safety|recitation|blocklist|prohibited|spii|malformed|error/i;

/** Follows a reply as it passes, in any chunking, holding no more than one event. */
export class ReplyReader {
  model: string | undefined;
  tokens: Tokens | undefined;
  cost: number | undefined;
  finished = false;
  /** What kept the model from completing its reply: an output limit or a filter. */
  earlyStop: string | undefined;
  /** The event that reported an error. */
  failure: string | undefined;
  readonly #wire: Wire;
  readonly #decoder = new TextDecoder();
  readonly #parser = createParser({ onEvent: ({ data }) => this.#read(data) });
  /** A reply that is one JSON document, not a stream. */
  #document: string[] | null | undefined;
  #pendingBytes = 0;

  constructor(wire: Wire) {
    this.#wire = wire;
  }

  get isDocument(): boolean {
    return Array.isArray(this.#document);
  }

  feed(chunk: Uint8Array): void {
    this.#pendingBytes += chunk.length;
    checkSize('event line', this.#pendingBytes, "an event in the relay's reply");
    const text = this.#decoder.decode(chunk, { stream: true });
    // By content, since relays mislabel streams.
    if (this.#document === undefined && text.trim()) this.#document = /^\s*[{[]/.test(text) ? [] : null;
    if (this.#document) this.#document.push(text);
    else this.#parser.feed(text);
  }

  end(): void {
    if (this.#document) this.#read(this.#document.join(''));
    else this.#parser.feed('\n\n');
  }

  #read(data: string): void {
    this.#pendingBytes = 0;
    if (data === '[DONE]') this.finished = true;
    for (const event of [parseForeignJson(data)].flat()) {
      if (typeof event !== 'object' || event === null) continue;
      const { model, tokens, cost, finished, stopReason, failed } = this.#wire.read(event);
      if (typeof model === 'string' && model) this.model = model;
      if (tokens)
        this.tokens = {
          input_tokens: 0,
          cached_input_tokens: 0,
          cache_write_tokens: 0,
          output_tokens: 0,
          ...this.tokens,
          ...tokens,
        };
      if (typeof cost === 'number') this.cost = cost;
      if (finished) this.finished = true;
      if (typeof stopReason === 'string' && EARLY_STOP.test(stopReason)) this.earlyStop = stopReason;
      if (failed) this.failure = data;
    }
  }
}
