import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder } from '../config/home.ts';
import { attempt, replaceFile } from '../history/folders.ts';

const FILE = 'chat-history';
const MOST_LINES = 500;

/** What was typed in this and earlier chats, the newest first. */
export const typedLines = (home: string): string[] =>
  (attempt(() => readFileSync(join(home, FILE), 'utf8')) ?? '').split(/\r?\n/).filter(Boolean);

/** A message of several lines is left out: the line editor could not bring it back as it was. */
export function rememberLine(home: string, line: string): void {
  if (line.includes('\n')) return;
  const lines = [...new Set([line, ...typedLines(home)])].slice(0, MOST_LINES);
  attempt(() => replaceFile(join(makePrivateFolder(home), FILE), `${lines.join('\n')}\n`));
}
