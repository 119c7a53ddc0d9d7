import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fenced, paragraphs } from '../catalog/prompts.ts';
import { type Run, warn } from '../steps/run.ts';

export interface Material {
  name: string;
  text: string;
}

// Agents refuse a prompt of more than about a million characters.
const INLINE_CHARACTERS = 900_000;
const EXCERPT_CHARACTERS = 20_000;

function asFile(run: Run, { name, text }: Material): string {
  const path = join(mkdtempSync(join(run.materialDir, 'm')), 'material.txt');
  writeFileSync(path, text);
  warn(
    run,
    'MATERIAL_AS_FILE',
    `${name} is too long for a prompt; the agent got its start, its end and the whole as a file to read`,
  );
  return paragraphs(
    `It is too long to show. Read the whole of it in ${path}. Its start and its end:`,
    fenced(text.slice(0, EXCERPT_CHARACTERS)),
    fenced(text.slice(-EXCERPT_CHARACTERS)),
  );
}

/** Material as prompt sections, with known secrets masked: a log or a diff may hold one. */
export function present(run: Run, material: Material[], usedCharacters = 0): string {
  let room = INLINE_CHARACTERS - usedCharacters;
  const sections = material.map(({ name, text: raw }) => {
    const text = run.redactor.text(raw);
    const fits = text.length <= Math.max(room, 2 * EXCERPT_CHARACTERS);
    if (fits) room -= text.length;
    return `# Material: ${name}\n\n${fits ? fenced(text) : asFile(run, { name, text })}`;
  });
  return paragraphs(...sections);
}

/** The heading keeps an agent from taking a task that starts with `/` for one of its commands. */
export function taskPrompt(run: Run, task: string, material: Material[]): string {
  const statement = task.length > INLINE_CHARACTERS ? asFile(run, { name: 'the task', text: task }) : task;
  return paragraphs(`# Task\n\n${statement}`, present(run, material, statement.length));
}
