import shape from '../../generated/shapes/batch.ts';
import type { ErrorCode, RunOptions } from '../../generated/types.ts';
import { SwitchError } from '../result/errors.ts';
import { parseForeignJson } from '../result/foreign-json.ts';
import { readRequest } from '../run/request.ts';
import { conform, isRecord, type Problem } from '../validation/conform.ts';
import { readText } from '../validation/text-file.ts';
import { openYaml, withoutSecrets } from '../validation/yaml-file.ts';
import { fingerprinter } from './fingerprint.ts';
import type { Identity } from './folder.ts';
import { overlay } from './options.ts';
import { type Bounds, firstObjection, TRUST_HINT } from './trust.ts';

export interface Task extends Identity {
  options: RunOptions;
}

export interface Reading {
  /** The command line's options, with absolute paths. */
  flags: RunOptions;
  /** What the file's paths start from. */
  folder: string;
  /** Null for a file that the user trusts. */
  bounds: Bounds | null;
}

interface Source {
  value: unknown;
  fail(problem: Problem): SwitchError;
  lineOf(taskIndex: number): number | undefined;
}

function isJsonLines(path: string, text: string): boolean {
  const first = parseForeignJson(text.trimStart().split('\n', 1)[0] ?? '');
  return /\.(jsonl|ndjson)$/i.test(path) || (isRecord(first) && !('tasks' in first));
}

function openJsonLines(text: string, path: string): Source {
  const lines = text.split('\n').flatMap((line, at) => (line.trim() ? [{ line: line.trim(), number: at + 1 }] : []));
  const tasks = lines.map(({ line, number }) => {
    const task = parseForeignJson(line);
    if (isRecord(task)) return task;
    throw new SwitchError('USAGE', `${path}:${number}: this is not a JSON object`, 'write each task on one line');
  });
  const lineOf = (index: number): number | undefined => lines[index]?.number;
  return {
    value: { tasks },
    lineOf,
    fail: (problem) =>
      new SwitchError('USAGE', `${path}:${lineOf(Number(problem.path[1]))}: ${withoutSecrets(problem)}`, problem.hint),
  };
}

async function openYamlTasks(text: string, path: string): Promise<Source> {
  const { yaml, document, read, fail } = await openYaml(text, path, 'USAGE');
  const lineAt = (offset?: number): number => text.slice(0, offset).split('\n').length;
  // YAML would cut `task: fix issue #12` short, and the agent would work on what is left.
  yaml.visit(document, {
    Pair(_index, { key, value }) {
      if (!/^task$/i.test(String(key)) || !yaml.isScalar(value)) return;
      const { type, range } = value;
      if (type === 'PLAIN' && /^[ \t]+#\S/.test(text.slice(range?.[1], range?.[2])))
        throw new SwitchError(
          'USAGE',
          `${path}:${lineAt(range?.[1])}: the task ends at #, which starts a comment`,
          'put the task in quotes; or, for a comment, put a space after #',
        );
    },
  });
  if (yaml.isSeq(document.contents)) document.contents = document.createNode({ tasks: document.contents });
  return {
    value: read(shape.schema),
    fail,
    lineOf(index) {
      const node = document.getIn(['tasks', index], true);
      return yaml.isNode(node) ? lineAt(node.range?.[0]) : undefined;
    },
  };
}

const label = (path: string[]): string =>
  path[0] === 'tasks' && path.length > 1 ? path.slice(2).join('.') || 'a task' : path.join('.') || 'the top level';

/** Every task of the file, checked. The flags come first, then a task's own options, then the file's defaults. */
export async function readBatch(path: string, { flags, folder, bounds }: Reading): Promise<Task[]> {
  const text = readText(path, 'batch');
  const source = isJsonLines(path, text) ? openJsonLines(text, path) : await openYamlTasks(text, path);
  const { defaults = {}, tasks: entries } = conform(shape, source.value, source.fail, label);
  if (entries.length === 0) throw new SwitchError('USAGE', `${path} has no tasks`, 'give each task an id and a task');
  const fingerprintOf = fingerprinter(folder);
  const seen = new Map<string, number>();
  const tasks: Task[] = [];
  for (const [index, { id, ...own }] of entries.entries()) {
    const fail = (message: string, hint: string, code: ErrorCode = 'USAGE'): SwitchError =>
      new SwitchError(code, `${path}:${source.lineOf(index)}: ${message}`, hint);
    // Ids name files, and some file systems ignore case.
    const earlier = seen.get(id.toLowerCase());
    if (earlier !== undefined)
      throw fail(
        `the id ${id} is already used on line ${source.lineOf(earlier)}`,
        'give each task its own id; letter case does not tell two apart',
      );
    seen.set(id.toLowerCase(), index);
    const written = readRequest({ ...overlay(defaults, own), base_dir: folder, env: {} }).options;
    const objection = bounds && (await firstObjection(written, bounds));
    if (objection) throw fail(`${id}: ${objection}, which needs your trust`, TRUST_HINT, 'PROJECT_UNTRUSTED');
    const options = { ...overlay(written, flags), cwd: written.cwd ?? folder };
    if (!options.task && !options.task_file && !options.skill)
      throw fail(`${id} has nothing to do`, 'give it a task, a task_file or a skill');
    if (options.execution?.includes('in_place'))
      throw fail(
        `${id} asks for in_place, where tasks would edit over each other`,
        'drop it, or name patch_only, worktree or temp_copy',
      );
    tasks.push({ id, fingerprint: fingerprintOf(options), options });
  }
  return tasks;
}
