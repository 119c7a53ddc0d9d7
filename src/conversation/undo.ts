import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ChangedFile } from '../../generated/types.ts';
import { setAside } from '../history/conversation.ts';
import { type FoundRun, patchOf } from '../history/stored-run.ts';
import { partsOf } from '../report/patch-parts.ts';
import { oneLine } from '../report/printable.ts';
import { SwitchError, toSwitchError } from '../result/errors.ts';
import { applyToProject } from '../workspace/apply.ts';
import { namedByAgent } from './authorship.ts';
import { type Chat, leftChanges, turnsOf } from './chat-state.ts';

/** The agent's files and, only on a second yes, those that may be the user's. */
async function chooseFiles(chat: Chat, run: FoundRun, files: ChangedFile[]): Promise<ChangedFile[]> {
  const isNamed = namedByAgent(run);
  const named = files.filter(({ path }) => isNamed(path));
  const others = files.filter(({ path }) => !isNamed(path));
  const agreed = (heading: string, group: ChangedFile[]): Promise<boolean> => {
    chat.say([heading, ...group.map(({ status, path }) => `  ${status} ${path}`)].join('\n'));
    return chat.terminal.confirm('Undo that?');
  };
  const turn = `during "${oneLine(run.task, 60)}"`;
  if (named.length > 0 && !(await agreed(`The agent worked on these files ${turn}:`, named))) return [];
  const doubt = `These changed ${turn}, but the agent never named them, so the edits may be yours:`;
  return others.length > 0 && (await agreed(doubt, others)) ? files : named;
}

/** Stores the part of a run's patch that concerns the chosen files. */
function patchFor(run: FoundRun, chosen: boolean[]): string {
  const file = join(run.dir, 'undone.patch');
  const parts = partsOf(readFileSync(patchOf(run), 'latin1')).filter((_, at) => chosen[at]);
  writeFileSync(file, parts.join(''), { encoding: 'latin1', mode: 0o600 });
  return file;
}

/** By reversing the patch, never by restoring a snapshot: what the user has written since stays, or stops the undo. */
async function revertFiles({ project, host }: Chat, patch: string): Promise<void> {
  await applyToProject(project, patch, host.env, { reverse: true }).catch((thrown) => {
    const { code, message } = toSwitchError(thrown);
    if (code !== 'APPLY_CONFLICT') throw thrown;
    throw new SwitchError(
      code,
      `nothing was undone, since the same lines were edited later (${message})`,
      'see the change with /diff, and take it out by hand or ask the agent to',
    );
  });
}

/** Takes back the last turn that changed files, and the turns after it. */
export async function undo(chat: Chat): Promise<void> {
  const turns = turnsOf(chat);
  const at = turns.findLastIndex(leftChanges);
  const run = turns[at];
  const { changes, route, run_id: id } = run?.result.data ?? {};
  if (!run || !changes || !route) return chat.say('no turn of this conversation has recorded changes');
  const inPlace = changes.delivery === 'applied';
  let source = id;
  if (inPlace) {
    const chosen = new Set(await chooseFiles(chat, run, changes.files));
    if (chosen.size === 0) return;
    const whole = chosen.size === changes.files.length;
    const patch = whole
      ? patchOf(run)
      : patchFor(
          run,
          changes.files.map((file) => chosen.has(file)),
        );
    if (!whole) source = patch;
    await chat.terminal.during(() => revertFiles(chat, patch));
  }
  chat.head = turns[at - 1]?.result.data?.run_id ?? undefined;
  // Without an earlier turn to say so, the next one would edit the user's checkout.
  if (!inPlace && !chat.head) chat.options.execution ??= [route.workspace];
  turns.slice(at).forEach(setAside);
  chat.say(
    inPlace
      ? `undone; to get it back: cli-switch apply ${source}`
      : `undone; your files were not touched, and the work is still ${changes.branch ? `on ${changes.branch}` : `in ${patchOf(run)}`}`,
  );
}
