import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import { isInside } from '../../process/executables.ts';
import { SwitchError } from '../../result/errors.ts';
import type { Material } from '../../workflows/material.ts';

export interface Prompt {
  task: string;
  material: Material[];
  images: Buffer[];
}

/** Relative where it can be, since the agent may work in a copy of the project. */
function nameOf(uri: string, cwd: string): string {
  if (!uri.startsWith('file:///')) return uri;
  const path = fileURLToPath(uri);
  return (isInside(path, cwd) ? relative(cwd, path) || '.' : path) + new URL(uri).hash;
}

export function readPrompt(blocks: ContentBlock[], cwd: string): Prompt {
  const prompt: Prompt = { task: '', material: [], images: [] };
  const say = (words: string): void => {
    prompt.task += /\S$/.test(prompt.task.slice(-1)) && /^\S/.test(words) ? ` ${words}` : words;
  };
  for (const block of blocks) {
    if (block.type === 'text') say(block.text);
    else if (block.type === 'resource_link') say(nameOf(block.uri, cwd));
    else if (block.type === 'image') prompt.images.push(Buffer.from(block.data, 'base64'));
    else if (block.type === 'resource' && 'text' in block.resource) {
      const name = nameOf(block.resource.uri, cwd);
      say(name);
      prompt.material.push({ name, text: block.resource.text });
    } else throw new SwitchError('USAGE', 'the prompt holds audio or a binary file', 'send text, text files or images');
  }
  return prompt;
}
