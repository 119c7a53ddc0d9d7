import type { Redactor } from '../result/redaction.ts';

// Enough beyond the tail to hold any secret that straddles its start.
const MARGIN = 16_384;

/** The end of a long output, in bounded memory. */
export class OutputTail {
  readonly #length: number;
  #text = '';

  constructor(length: number) {
    this.#length = length;
  }

  readonly add = (text: string): void => {
    this.#text = (this.#text + text).slice(-(this.#length + MARGIN));
  };

  read(redactor: Redactor): string {
    return redactor.tail(this.#text, this.#length).trim();
  }
}
