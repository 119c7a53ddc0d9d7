import { copyFileSync, lstatSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import picomatch from 'picomatch';
import type { RunResult } from '../../generated/types.ts';
import { newRunId } from '../history/run-id.ts';
import { OutputTail } from '../process/output-tail.ts';
import { supervise } from '../process/supervise.ts';
import { Redactor } from '../result/redaction.ts';
import { openScratch } from '../run/scratch.ts';
import { createPrivateHome, writeHomeFiles } from '../sandbox/private-home.ts';
import { placeProgram } from '../steps/site.ts';
import { applyToProject } from '../workspace/apply.ts';
import { type Bench, settingsIn } from './bench.ts';
import type { BenchmarkTask } from './suite.ts';

const CHECK_TIMEOUT_MS = 120_000;
const OUTPUT_TAIL_LENGTH = 2000;

export interface Check {
  passed: boolean;
  exit_code: number | null;
  output_tail: string;
}

/** Lends a fresh copy of the task's project, inside a private folder. */
export async function withProject<Value>(
  { settings }: Bench,
  task: BenchmarkTask,
  use: (root: string) => Promise<Value>,
): Promise<Value> {
  const scratch = openScratch(newRunId(), settings.home, settings.env);
  try {
    const root = join(scratch.dir, 'project');
    mkdirSync(root);
    writeHomeFiles(root, task.files);
    return await use(root);
  } finally {
    scratch.remove();
  }
}

/** Only plain files under `edits` are taken over, so a change to a test or a script cannot reach the check. */
async function takeEdits(bench: Bench, task: BenchmarkTask, patchFile: string, root: string): Promise<void> {
  const mayChange = picomatch(task.edits ?? [], { dot: true });
  await withProject(bench, task, async (patched) => {
    const changed = await applyToProject({ root: patched, cwd: patched, git: null }, patchFile, bench.settings.env);
    const taken = changed.filter(({ path }) => mayChange(path));
    for (const { path } of taken) rmSync(join(root, path), { force: true, recursive: true });
    for (const { path, status } of taken) {
      if (status === 'deleted' || !lstatSync(join(patched, path)).isFile()) continue;
      mkdirSync(dirname(join(root, path)), { recursive: true });
      copyFileSync(join(patched, path), join(root, path));
    }
  });
}

/** Runs the task's check as a test command is run: on the work of `result`, or for null on the untouched project. */
export const runCheck = (bench: Bench, task: BenchmarkTask, result: RunResult | null): Promise<Check> =>
  withProject(bench, task, async (root) => {
    const patchFile = result?.data?.changes?.patch_file;
    if (patchFile) await takeEdits(bench, task, patchFile, root);
    const scratchDir = dirname(root);
    const materialDir = join(scratchDir, 'material');
    writeHomeFiles(materialDir, {
      'answer.txt': result?.data?.answer ?? '',
      'result.json': JSON.stringify(result ?? {}),
    });
    const settings = settingsIn(bench, task, root);
    const redactor = new Redactor(settings.secrets);
    const env = {
      CI: 'true',
      ANSWER_FILE: join(materialDir, 'answer.txt'),
      RESULT_FILE: join(materialDir, 'result.json'),
    };
    const program = await placeProgram(
      { settings, sandbox: await bench.machine.sandbox, redactor, scratchDir, materialDir, extraEnv: {} },
      { root, cwd: root, workspace: null },
      { command: '/bin/sh', args: ['-ec', task.check], cwd: root, env },
      { home: createPrivateHome(scratchDir, root), writesWorkspace: true },
    );
    const output = new OutputTail(OUTPUT_TAIL_LENGTH);
    const overdue = new AbortController();
    const timer = setTimeout(() => overdue.abort(), CHECK_TIMEOUT_MS);
    const signal = AbortSignal.any([bench.pool.signal, overdue.signal]);
    const exitCode = await supervise(program, {
      stdin: '',
      signal,
      onStdout: output.add,
      onStderr: output.add,
    }).finally(() => clearTimeout(timer));
    bench.pool.signal.throwIfAborted();
    return { passed: exitCode === 0 && !signal.aborted, exit_code: exitCode, output_tail: output.read(redactor) };
  });
