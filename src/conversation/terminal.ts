import { createInterface, emitKeypressEvents, type Key } from 'node:readline';
import { printable } from '../report/printable.ts';

const [MARK_PASTES, UNMARK_PASTES] = ['\x1b[?2004h', '\x1b[?2004l'];
const MORE = '… ';

export interface Prompt {
  label: string;
  /** The newest first. */
  history?: string[];
  complete?(line: string): string[];
}

/** The keyboard, for as long as a chat lasts. It stays in raw mode, so that Ctrl+C is a key and not a signal to every child. */
export class Terminal {
  readonly #input: NodeJS.ReadStream;
  readonly #output: NodeJS.WriteStream;
  readonly #signal: AbortSignal;
  #typedAhead = '';

  constructor(input: NodeJS.ReadStream, output: NodeJS.WriteStream, signal: AbortSignal) {
    this.#input = input;
    this.#output = output;
    this.#signal = signal;
    // A terminal that was closed fails both ways, and the turn must still be saved.
    for (const stream of [input, output]) stream.on('error', () => {});
    emitKeypressEvents(input);
    output.write(MARK_PASTES);
  }

  /** One message: a paste, or a line that ends in a backslash, goes on. Empty after Ctrl+C; null when input has ended. */
  async read({ label, history = [], complete }: Prompt): Promise<string | null> {
    if (this.#signal.aborted || this.#input.readableEnded) return null;
    const lines: string[] = [];
    let pasting = false;
    const watchPaste = (_: string, { name }: Key): void => {
      if (name === 'paste-start' || name === 'paste-end') pasting = name === 'paste-start';
    };
    this.#input.on('keypress', watchPaste);
    const editor = createInterface({
      input: this.#input,
      output: this.#output,
      prompt: label,
      history: [...history],
      historySize: history.length + 1,
      // A pasted tab is text.
      completer: (line: string) => [pasting ? [`${line}\t`] : (complete?.(line) ?? []), line],
      signal: this.#signal,
    });
    const message = await new Promise<string | null>((resolve) => {
      editor.on('close', () => resolve(null));
      editor.on('SIGINT', () => {
        this.#output.write('^C\n');
        resolve('');
      });
      editor.on('line', (line) => {
        const continued = !pasting && line.endsWith('\\');
        lines.push(continued ? line.slice(0, -1) : line);
        if (!pasting && !continued) return resolve(lines.join('\n').trim());
        editor.setPrompt(MORE);
        editor.prompt();
      });
      // After Ctrl+Z and fg, readline leaves its input paused.
      editor.on('SIGCONT', () => editor.prompt());
      editor.prompt();
      if (!complete) return;
      editor.write(this.#typedAhead);
      this.#typedAhead = '';
    });
    editor.close();
    if (message === null) this.#output.write('\n');
    this.#input.off('keypress', watchPaste);
    return message;
  }

  async confirm(question: string): Promise<boolean> {
    return /^y(es)?$/i.test((await this.read({ label: `${question} [y/N] ` })) ?? '');
  }

  /** Ctrl+C aborts the work's signal. What else is typed meanwhile waits at the next prompt, unsent. */
  async during<Value>(work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const interruption = new AbortController();
    const onKey = (text: string | undefined, { ctrl, name }: Key): void => {
      if (ctrl && name === 'c') interruption.abort();
      else if (name === 'backspace') this.#typedAhead = this.#typedAhead.slice(0, -1);
      else this.#typedAhead += printable((text ?? '').replace(/\s/g, ' '));
    };
    this.#input.setRawMode(true).on('keypress', onKey).resume();
    try {
      return await work(AbortSignal.any([this.#signal, interruption.signal]));
    } finally {
      this.#input.off('keypress', onKey).pause();
    }
  }

  close(): void {
    this.#output.write(UNMARK_PASTES);
    this.#input.setRawMode(false).pause();
  }
}
