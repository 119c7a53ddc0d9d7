import { markUndone } from '../history/conversation.ts';
import { type FoundRun, patchOf } from '../history/stored-run.ts';
import { oneLine } from '../report/printable.ts';
import { SwitchError, toSwitchError } from '../result/errors.ts';
import { applyToProject } from '../workspace/apply.ts';
import { type Chat, leftChanges, turnsOf } from './chat-state.ts';

/** By reversing the patch, never by restoring a snapshot: what the user has written since stays, or stops the undo. */
async function revertFiles({ project, host }: Chat, run: FoundRun): Promise<void> {
  await applyToProject(project, patchOf(run), host.env, { reverse: true }).catch((thrown) => {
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
  if (inPlace) {
    // A patch cannot tell the agent's edits from those that the user saved during the turn.
    chat.say(
      [
        `These files changed during "${oneLine(run.task, 60)}", by the agent's hand or by yours:`,
        ...changes.files.map(({ status, path }) => `  ${status} ${path}`),
      ].join('\n'),
    );
    if (!(await chat.terminal.confirm('Undo that?'))) return;
    await chat.terminal.during(() => revertFiles(chat, run));
  }
  chat.head = turns[at - 1]?.result.data?.run_id ?? undefined;
  // Without an earlier turn to say so, the next one would edit the user's checkout.
  if (!inPlace && !chat.head) chat.options.execution ??= [route.workspace];
  turns.slice(at).forEach(markUndone);
  chat.say(
    inPlace
      ? `undone; to get it back: cli-switch apply ${id}`
      : `undone; your files were not touched, and the work is still ${changes.branch ? `on ${changes.branch}` : `in ${patchOf(run)}`}`,
  );
}
