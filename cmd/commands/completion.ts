import { basename } from 'node:path';
import { SwitchError } from '../../src/result/errors.ts';
import { suggest } from '../../src/result/suggestion.ts';
import { findName } from '../../src/result/vocabulary.ts';
import type { Command } from '../command.ts';
import { SCRIPTS } from '../completion-scripts.ts';

const SHELLS = Object.keys(SCRIPTS);

const script: Command<{ shell?: string }> = {
  syntax: 'completion [shell]',
  summary: 'Print the tab completion script for bash, zsh or fish; by default, for $SHELL.',
  examples: ['completion bash >> ~/.bashrc', 'completion zsh >> ~/.zshrc', 'completion fish | source'],
  async execute({ shell: typed }, { env }) {
    const shell = typed ? findName(typed, SHELLS) : (findName(basename(env.SHELL ?? ''), SHELLS) ?? 'bash');
    const text = shell && SCRIPTS[shell];
    if (!text) throw new SwitchError('USAGE', `there is no completion for "${typed}"`, suggest(typed ?? '', SHELLS));
    return { data: { shell, script: text }, text };
  },
};

const words: Command<{ typed: string[] }> = {
  syntax: 'completion words [typed..]',
  summary: 'Print what could complete the last word. The scripts call this.',
  examples: ['completion words -- run --tier p'],
  async execute({ typed }, invocation) {
    const found = await (await import('../complete.ts')).complete(typed, invocation);
    return { data: { words: found }, text: found.join('\n') };
  },
};

export default [script, words];
