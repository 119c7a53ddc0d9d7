import { SwitchError, toSwitchError } from '../result/errors.ts';
import { type Run, warn } from '../steps/run.ts';
import { type Site, siteOf } from '../steps/site.ts';
import { acceptChanges } from '../workflows/acceptance.ts';
import { type Assignment, createJob, type Outcome } from '../workflows/job.ts';
import { perform } from '../workflows/perform.ts';
import { openWorkspace, type Workspace } from '../workspace/open.ts';
import { type Ending, settle } from './delivery.ts';
import { ownOutputFiles } from './own-output.ts';

export interface Setting {
  cacheDir: string;
  patchFile: string;
  /** An earlier isolated turn's work, to start from. */
  carried: { file: string; runId: string } | null;
}

async function openSite(run: Run, { options }: Assignment, { cacheDir }: Setting): Promise<Site> {
  const { project, env } = run.settings;
  const { workspace: kind, access } = run.plan.route;
  const edits = access === 'edit';
  if (kind === 'in_place' && (!edits || !project.git)) {
    if (edits)
      warn(run, 'CHANGES_NOT_RECORDED', 'under --no-git there is no record of what changed, and no patch policy');
    return { root: project.root, cwd: project.cwd, workspace: null };
  }
  const request = {
    kind,
    project,
    runId: run.id,
    edits,
    scratchDir: run.scratchDir,
    cacheDir,
    env,
    keep: options.keep ?? false,
    rollback: options.rollback ?? false,
    signal: run.signal,
  };
  return siteOf(
    await openWorkspace({
      ...request,
      ownFiles: () => ownOutputFiles(options),
      warn: (code, message) => warn(run, code, message),
    }),
  );
}

async function carryOver(workspace: Workspace, { file, runId }: NonNullable<Setting['carried']>): Promise<void> {
  if (await workspace.holdsPatch(file)) return;
  await workspace.applyPatch(file).catch((thrown) => {
    throw new SwitchError(
      'APPLY_CONFLICT',
      `the changes of run ${runId} no longer fit the project: ${thrown.message}`,
      'undo the conflicting edits, or start a new conversation',
    );
  });
}

/** Opens the workspace, does the work and settles it. Throws only when no workspace could be opened. */
export async function work(run: Run, assignment: Assignment, outcome: Outcome, setting: Setting): Promise<Ending> {
  const site = await openSite(run, assignment, setting);
  const { workspace } = site;
  const job = createJob(run, site, assignment, outcome);
  const edits = run.plan.route.access === 'edit';
  let error: SwitchError | null = null;
  try {
    if (workspace && setting.carried) await carryOver(workspace, setting.carried);
    await perform(job);
    if (edits && !workspace) await acceptChanges(job, null);
  } catch (thrown) {
    error = toSwitchError(run.signal.aborted ? run.signal.reason : thrown);
  }
  const ending = edits && workspace ? await settle(job, workspace, setting.patchFile, error) : { changes: null, error };
  await workspace
    ?.close()
    .catch((thrown) => warn(run, 'CLEANUP_FAILED', `the workspace was not cleared: ${thrown.message}`));
  if (workspace && !edits && assignment.options.keep)
    warn(run, 'WORKSPACE_KEPT', `the workspace is kept at ${workspace.root}`);
  return ending;
}
