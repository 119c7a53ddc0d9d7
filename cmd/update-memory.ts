import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { RunOptions, RunResult } from '../generated/types.ts';
import { editMemory, MEMORY_TITLE, memoryPath, readForEditing } from '../src/catalog/memory/file.ts';
import { plainLine, withNotes } from '../src/catalog/memory/notes.ts';
import { guardedSettings } from '../src/config/settings.ts';
import { setAside } from '../src/history/conversation.ts';
import { attempt } from '../src/history/folders.ts';
import { readRun } from '../src/history/stored-run.ts';
import { showProgress } from '../src/report/progress.ts';
import { SwitchError, toResultError } from '../src/result/errors.ts';
import { run } from '../src/run/entry.ts';
import { proposalIn, proposalRequest, storedProposal } from '../src/run/memory-proposal.ts';
import type { RunRequest } from '../src/run/request.ts';
import { type Invocation, type Printout, SETTINGS_FLAGS } from './command.ts';
import { canConfirm, confirm } from './confirm.ts';

export interface UpdateArgs extends RunOptions {
  request: string[];
  yes?: boolean;
  from?: string;
  stream?: boolean;
}

async function propose(
  request: RunRequest,
  stream: boolean,
  { cwd, env, signal, note }: Invocation,
): Promise<RunResult> {
  const progress = stream
    ? showProgress(
        process.stderr.on('error', () => {}),
        env,
        note,
      )
    : undefined;
  const result = await run({ ...request, env, base_dir: cwd, signal, onEvent: progress?.onEvent });
  progress?.stop();
  return result;
}

export async function updateMemory(
  { request: words, yes = false, from, stream = true, ...options }: UpdateArgs,
  invocation: Invocation,
): Promise<Printout> {
  if (from && (words.length > 0 || Object.keys(options).some((name) => !SETTINGS_FLAGS[name.replaceAll('_', '-')])))
    throw new SwitchError(
      'USAGE',
      '--from starts no run, so it takes no request or run option',
      'drop them, or --from',
    );
  const place = await guardedSettings(options, invocation);
  const path = memoryPath(place.project);
  const current = (): string | null => readForEditing(place.project, path);
  const result = from
    ? storedProposal(place, from)
    : await propose(
        { ...options, ...proposalRequest(place, path, current() ?? '', words.join(' ')) },
        stream,
        invocation,
      );
  const { run_id: id = null, usage = null } = result.data ?? {};
  // So that --continue still follows the user's own last run.
  if (id) attempt(() => setAside(readRun(place.home, id)));
  const { additions = [], outdated = [] } = proposalIn(result) ?? {};

  const updated = (text: string | null): string | null => {
    const base = text?.trim() ? text : (text ?? '') + MEMORY_TITLE;
    const after = withNotes(base, additions);
    return after === base ? null : after;
  };
  const before = current();
  const after = updated(before);
  const oldName = before === null ? '/dev/null' : `a/${path}`;
  const format = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const diff =
    after === null ? '' : createTwoFilesPatch(oldName, `b/${path}`, before ?? '', after, undefined, undefined, format);

  const asks = diff !== '' && !yes && !invocation.json && canConfirm();
  let { error } = result;
  let written = false;
  try {
    if (asks) invocation.note(diff);
    if (diff && (yes || (asks && (await confirm(`Add this to ${path}?`, invocation.signal))))) {
      // Worked out again under the lock, so that what the user typed meanwhile stays.
      await editMemory(place.project, path, updated);
      written = true;
    }
  } catch (thrown) {
    error = toResultError(thrown);
  }
  const unwritten = `nothing is written; to accept this proposal: cli-switch memory update --from ${id} --yes`;
  return {
    data: { path, written, diff, outdated, run_id: id, usage },
    text: asks ? '' : diff,
    epilogue:
      invocation.json || result.error ? undefined : written ? `updated ${path}` : diff ? unwritten : 'nothing to add',
    error,
    warnings: [
      ...(from ? [] : result.warnings),
      ...outdated.map(({ line, reason }) => ({
        code: 'MEMORY_OUTDATED',
        message: `the agent finds this outdated in ${path}: "${plainLine(line)}" (${plainLine(reason)})`,
      })),
    ],
  };
}
