import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { RunOptions } from '../../generated/types.ts';
import type { Image } from '../agents/adapter.ts';
import { readMemory, shownPart, type Topic } from '../catalog/memory.ts';
import { paragraphs, prompt } from '../catalog/prompts.ts';
import type { Settings } from '../config/settings.ts';
import { SwitchError } from '../result/errors.ts';
import { checkSize } from '../result/limits.ts';
import type { Turn } from '../steps/recap.ts';
import { decodeMaterial, readBytes, readText } from '../validation/text-file.ts';
import type { Material } from '../workflows/material.ts';

const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md'];
const TOPIC_CHARACTERS = 600;
const IMAGE_SIGNATURES: [RegExp, string][] = [
  [/^\x89PNG/, 'png'],
  [/^\xff\xd8\xff/, 'jpeg'],
  [/^GIF8/, 'gif'],
  [/^RIFF.{4}WEBP/s, 'webp'],
];

export const twoTasks = (): SwitchError =>
  new SwitchError('USAGE', 'there is both a task and --task-file', 'give one of them; pass other files with --context');

export function readTask({ task, task_file: file }: RunOptions): string {
  if (task && file) throw twoTasks();
  const text = file ? readText(file, 'task').trim() : (task ?? '');
  checkSize('task', Buffer.byteLength(text), 'the task');
  return text;
}

export async function readMaterial({ context = [] }: RunOptions, given: Material[]): Promise<Material[]> {
  const material = [
    ...given,
    ...context.map((path) => ({ name: basename(path), text: decodeMaterial(readBytes(path, 'context')) })),
  ];
  checkSize(
    'context',
    material.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0),
    'the context',
  );
  return material.filter(({ text }) => text.trim());
}

/** A task such as "fix this" has its subject in the turns before it, or at one end of a diff or a log. */
export const topicOf = (task: string, turns: Turn[], material: Material[]): Topic => ({
  task,
  background: [...turns.slice(-1).map(({ request }) => request), ...material.map(({ text }) => text)]
    .flatMap((text) => [text.slice(-TOPIC_CHARACTERS), text.slice(0, TOPIC_CHARACTERS)])
    .join('\n'),
});

/** Read here and handed over as text, so that every agent gets the same and none loads the repository's settings. */
export async function readInstructions(
  { instructions = [] }: RunOptions,
  { projectFiles }: Settings,
  topic: Topic,
  attached = '',
): Promise<string> {
  checkSize('instructions', Buffer.byteLength(attached), 'the system message');
  const paths = projectFiles.folders
    .toReversed()
    .flatMap((folder) => INSTRUCTION_FILES.map((name) => join(folder, name)));
  const files = [
    ...paths.map((path) => ({ name: path, text: projectFiles.read(path, 'instructions') })),
    ...instructions.map((path) => ({ name: basename(path), text: readText(path, 'instructions') })),
    { name: 'the system message', text: attached },
  ];
  // CLAUDE.md is often a link to AGENTS.md.
  const distinct = files.filter(
    ({ text }, at) => text?.trim() && files.findIndex((other) => other.text === text) === at,
  );
  const memories = readMemory(projectFiles)
    .filter(({ text }) => text.trim())
    .map(async ({ path, text }) => prompt('memory', { path, notes: await shownPart(text, topic) }));
  return paragraphs(
    ...(await Promise.all(memories)),
    ...distinct.map(({ name, text }) => `# Instructions from ${name}\n\n${text?.trim()}`),
  );
}

/** Copies each image to where a sandboxed agent can read it. */
export function readImages({ image = [] }: RunOptions, materialDir: string, attached: Buffer[] = []): Image[] {
  return [...image, ...attached].map((given, at) => {
    const [source, bytes] = typeof given === 'string' ? [given, readBytes(given, 'image')] : [`image ${at + 1}`, given];
    checkSize('image', bytes.length, source);
    const type = IMAGE_SIGNATURES.find(([signature]) => signature.test(bytes.toString('latin1', 0, 12)))?.[1];
    if (!type)
      throw new SwitchError('USAGE', `${source} is not a PNG, JPEG, GIF or WebP image`, 'convert it to one of those');
    const path = join(materialDir, `image-${at + 1}.${type}`);
    writeFileSync(path, bytes);
    return { path, mediaType: `image/${type}`, base64: bytes.toString('base64') };
  });
}
