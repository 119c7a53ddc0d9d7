import type { RunOptions, RunResult } from '../generated/types.ts';
import { answerText, previewText, summaryText } from '../src/report/run-text.ts';
import { SwitchError } from '../src/result/errors.ts';
import { plan, run } from '../src/run/entry.ts';
import { twoTasks } from '../src/run/inputs.ts';
import type { RunRequest } from '../src/run/request.ts';
import { decodeMaterial, decodeText } from '../src/validation/text-file.ts';
import type { Invocation, Printout } from './command.ts';
import { readStdin, stdinHoldsMaterial } from './stdin.ts';

export interface RunArgs extends Omit<RunOptions, 'task'> {
  task: string[];
  dry_run?: boolean;
  stream?: boolean;
  stdin?: boolean;
  interactive?: boolean;
}

const printout = ({ data, error, warnings }: RunResult, text: string): Printout => ({ data, error, warnings, text });

/** The `run` command, also behind commands that take all its flags. */
export async function runTask(
  { task: words, dry_run: dryRun, stream = true, stdin = true, interactive, ...options }: RunArgs,
  invocation: Invocation,
): Promise<Printout> {
  const { cwd, env, json, note } = invocation;
  const taskOnStdin = words.join() === '-' || options.task_file === '-';
  const waitsForStdin = options.context?.includes('-') ?? false;
  if (taskOnStdin && waitsForStdin)
    throw new SwitchError('USAGE', 'stdin cannot hold both the task and the context', 'give one of them as a file');
  if (taskOnStdin && words.length > 0 && options.task_file) throw twoTasks();
  const request: RunRequest = {
    ...options,
    task: taskOnStdin ? decodeText(await readStdin('task', invocation.signal), 'stdin') : words.join(' '),
    task_file: taskOnStdin ? undefined : options.task_file,
    context: options.context?.filter((path) => path !== '-'),
    env,
    base_dir: cwd,
  };
  if (interactive) {
    const choices = (await plan(request)).data?.preview?.agents.filter(({ usable }) => usable) ?? [];
    request.agent = (await (await import('./choose-agent.ts')).chooseAgent(choices, invocation)) ?? request.agent;
  }
  if (dryRun) {
    const result = await plan(request);
    return printout(result, result.data && !json ? previewText(result.data) : '');
  }

  const lateData = new AbortController();
  if (waitsForStdin || (stdin && !taskOnStdin && stdinHoldsMaterial())) {
    const onLateData = waitsForStdin ? undefined : (error: SwitchError): void => lateData.abort(error);
    request.material = async (signal) => [
      { name: 'stdin', text: decodeMaterial(await readStdin('context', signal, onLateData)) },
    ];
  }
  const progress = stream
    ? (await import('../src/report/progress.ts')).showProgress(
        process.stderr.on('error', () => {}),
        env,
        note,
      )
    : undefined;
  const result = await run({
    ...request,
    signal: AbortSignal.any([invocation.signal, lateData.signal]),
    onEvent: progress?.onEvent,
  });
  progress?.stop();
  return {
    ...printout(result, result.data ? answerText(result.data) : ''),
    epilogue: result.data && !json ? summaryText(result.data) : undefined,
  };
}
