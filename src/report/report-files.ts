import { lstatSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { messageOf, SwitchError } from '../result/errors.ts';
import { suggest } from '../result/suggestion.ts';
import { findName } from '../result/vocabulary.ts';
import { codeQualityReport } from './code-quality.ts';
import { junitReport } from './junit.ts';
import { markdownReport } from './markdown.ts';
import type { Problem } from './problems.ts';
import { sarifReport } from './sarif.ts';
import type { Subject } from './subject.ts';

// GitHub takes 65,536 characters in a comment.
const COMMENT_ROOM = 65_000;

const RENDERERS = {
  markdown: (result) => markdownReport(result, COMMENT_ROOM),
  sarif: (_result, problems) => sarifReport(problems),
  junit: junitReport,
  codequality: (_result, problems) => codeQualityReport(problems),
} satisfies Record<string, (result: Subject, problems: Problem[]) => string>;

type Format = keyof typeof RENDERERS;

export interface ReportFile {
  format: Format;
  path: string;
}

function writing<Value>(path: string, action: () => Value): Value {
  try {
    return action();
  } catch (thrown) {
    throw new SwitchError(
      'USAGE',
      `cannot write a report to ${path} (${messageOf(thrown)})`,
      'give --report the path of a plain file that can be written',
    );
  }
}

/** Reads `FORMAT=FILE`. `taken` has the paths that the call uses for something else. */
export function readReportFile(typed: string, cwd: string, taken: string[]): ReportFile {
  const [, name = '', file] = /^([^=]*)=(.+)$/s.exec(typed) ?? [];
  if (!file || file === '-' || file.endsWith('/'))
    throw new SwitchError(
      'USAGE',
      `--report needs FORMAT=FILE, not "${typed}"`,
      'for example: --report markdown=review.md',
    );
  const formats = Object.keys(RENDERERS) as Format[];
  const format = findName(name, formats);
  if (!format) throw new SwitchError('USAGE', `--report has no format "${name}"`, suggest(name, formats));
  // A shell leaves a tilde after `=` as it is.
  if (file.startsWith('~/')) throw new SwitchError('USAGE', `--report cannot expand ${file}`, 'write $HOME for ~');
  const path = resolve(cwd, file);
  if (taken.includes(path))
    throw new SwitchError('USAGE', `${file} is named twice in this call`, 'give each report a file of its own');
  return { format, path };
}

/** Proves that the file can be written, and removes an older report, which a killed run would leave as its own. */
export const reserveReportFile = ({ format, path }: ReportFile): ReportFile =>
  writing(path, () => {
    if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false)
      throw new Error('it is a folder, link or device');
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '', { flag: 'a' });
    rmSync(path);
    return { format, path: join(realpathSync(dirname(path)), basename(path)) };
  });

/** Follows no link: the agent may have made one since the file was reserved. */
export const writeReportFile = ({ format, path }: ReportFile, result: Subject, problems: Problem[]): void =>
  writing(path, () => {
    const folder = dirname(path);
    mkdirSync(folder, { recursive: true });
    if (realpathSync(folder) !== folder) throw new Error('its folder became a link during the run');
    rmSync(path, { force: true });
    writeFileSync(path, RENDERERS[format](result, problems), { flag: 'wx' });
  });
