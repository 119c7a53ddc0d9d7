import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import builtIn from '../../generated/registry/benchmark.ts';
import shape from '../../generated/shapes/benchmark.ts';
import type { BenchmarkFile } from '../../generated/types.ts';
import { CAPABILITIES } from '../catalog/registry.ts';
import { isYamlFile, stemOf } from '../catalog/yaml-folders.ts';
import { SwitchError } from '../result/errors.ts';
import { suggest } from '../result/suggestion.ts';
import { fold } from '../result/vocabulary.ts';
import type { Problem } from '../validation/conform.ts';
import { readText } from '../validation/text-file.ts';
import { parseYaml } from '../validation/yaml-file.ts';

export interface BenchmarkTask extends BenchmarkFile {
  name: string;
}

const isPlainPath = (path: string): boolean =>
  path.split('/').every((name) => !['', '.', '..', '.git'].includes(name.toLowerCase()));

function problemOf({ capability, files, edits = [], verify }: BenchmarkFile): Problem | undefined {
  const problem = (path: string[], message: string, hint: string): Problem => ({ path, message, hint });
  const stray = Object.keys(files).find((path) => !isPlainPath(path));
  if (stray !== undefined)
    return problem(['files', stray], `${stray} is not a path inside the project`, 'write it as in src/a.js');
  const writes = CAPABILITIES[capability].access === 'edit';
  if (writes && edits.length === 0)
    return problem([], 'edits is missing', 'list the files that a solution may change, as in edits: [src/**]');
  if (!writes && edits.length > 0) return problem(['edits'], `${capability} edits nothing`, 'remove edits');
  if (capability === 'run_tests' && !verify) return problem([], 'verify is missing', 'give the test command to run');
  if (capability !== 'run_tests' && verify)
    return problem(['verify'], 'verify is only for run_tests', 'put the command in check');
  return undefined;
}

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;

const filesIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter(isYamlFile)
    .sort()
    .map((name) => join(folder, name));

async function readTask(path: string): Promise<BenchmarkTask> {
  const text = readText(path, 'config', 'CONFIG_INVALID');
  return { ...(await parseYaml(shape, text, path, 'CONFIG_INVALID', problemOf)), name: stemOf(path) };
}

/** The tasks in the named files and folders; else the built-in ones and the user's, which replace those of the same name. */
export async function loadSuite(named: string[] | undefined, home: string): Promise<BenchmarkTask[]> {
  const places = named ?? [join(home, 'benchmark')].filter(isFolder);
  const own = await Promise.all(places.flatMap((place) => (isFolder(place) ? filesIn(place) : place)).map(readTask));
  const twin = own.find(({ name }, at) => own.findIndex((other) => fold(other.name) === fold(name)) < at);
  if (twin) throw new SwitchError('CONFIG_INVALID', `two tasks are named ${twin.name}`, 'rename one of the files');
  if (named && own.length === 0)
    throw new SwitchError('USAGE', `there is no task in ${named.join(', ')}`, 'write each task as a .yaml file');
  const shipped = Object.entries(builtIn as Record<string, BenchmarkFile>).map(([name, task]) => ({ ...task, name }));
  return [...new Map([...(named ? [] : shipped), ...own].map((task) => [fold(task.name), task])).values()];
}

/** `words` name tasks or capabilities; none means all. */
export function select(tasks: BenchmarkTask[], words: string[]): BenchmarkTask[] {
  const namesOf = ({ name, capability }: BenchmarkTask): string[] => [name, capability];
  const matches = (task: BenchmarkTask, word: string): boolean => namesOf(task).map(fold).includes(fold(word));
  const unknown = words.find((word) => !tasks.some((task) => matches(task, word)));
  if (unknown !== undefined)
    throw new SwitchError(
      'USAGE',
      `there is no benchmark task "${unknown}"`,
      suggest(unknown, [...new Set(tasks.flatMap(namesOf))]),
    );
  return tasks.filter((task) => words.length === 0 || words.some((word) => matches(task, word)));
}
