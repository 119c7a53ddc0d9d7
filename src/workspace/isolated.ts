import { cpSync, mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Changes } from '../../generated/types.ts';
import { findFit } from './apply.ts';
import { fillCheckout } from './checkout.ts';
import { type Baseline, takeFirstSnapshot } from './first-snapshot.ts';
import { runGit, userGitEnv } from './git.ts';
import { copyGitDir, objectDirsOf } from './git-dir.ts';
import { buildGitView, repositoriesIn } from './git-view.ts';
import { type GitDirs, gitDirsAt } from './nested.ts';
import { Recorder } from './recorder.ts';
import { recordWorkspace } from './recording.ts';
import { sweep } from './seal.ts';
import { type Slot, takeSlot } from './slots.ts';
import { copyIndex } from './store.ts';
import type { Workspace, WorkspaceRequest } from './workspace.ts';
import { addWorktree, type BranchBase, commitOnBranch } from './worktree.ts';

interface Origin {
  snapshot(): Promise<Baseline>;
  /** Whether all its ignored files are copied, not only the dependencies. */
  everything: boolean;
}

interface Checkout {
  slot: Slot;
  source: Baseline;
  recorder: Recorder;
  git: GitDirs;
  branchBase: BranchBase | null;
}

/** A checkout of the project in the cache, for worktree, temp_copy and patch_only. */
export function openIsolated(request: WorkspaceRequest): Promise<Workspace> {
  return openFrom(request, { snapshot: () => takeFirstSnapshot(request), everything: request.kind === 'temp_copy' });
}

export function openFork(parent: WorkspaceRequest, recorder: Recorder, name: string): Promise<Workspace> {
  const request: WorkspaceRequest = { ...parent, kind: 'patch_only', runId: `${parent.runId}-${name}`, keep: false };
  // What an isolated parent ignores is what was copied for it or what its set-up made.
  return openFrom(request, { snapshot: () => recorder.current(), everything: parent.kind !== 'in_place' });
}

async function openFrom(request: WorkspaceRequest, origin: Origin): Promise<Workspace> {
  const slot = await takeSlot(request);
  try {
    return present(request, await checkOut(request, origin, slot));
  } catch (error) {
    await slot.release();
    throw error;
  }
}

async function checkOut(request: WorkspaceRequest, origin: Origin, slot: Slot): Promise<Checkout> {
  const { project, env } = request;
  const jobs = [origin.snapshot(), sweep(slot.dir, slot.root)] as const;
  await Promise.allSettled(jobs);
  const [source, copied] = await Promise.all(jobs);
  request.signal.throwIfAborted();
  const branchBase = request.kind === 'worktree' ? await addWorktree(request, source, slot.root) : null;
  const store = await fillCheckout(request, { source, slot, copied, everything: origin.everything });

  const ownDir = join(slot.root, '.git');
  if (!branchBase) copyGitDir(project.git, ownDir, project.git ? [join(project.git.commonDir, 'objects')] : [], env);
  const git = gitDirsAt(slot.root) as GitDirs;
  // The store's index has the new files' times, which spares the agent's git from reading them all.
  copyIndex(source.matchesIndex || !project.git ? store.dir : project.git.dir, git.dir);
  if (!project.git) {
    for (const from of objectDirsOf(join(store.dir, 'objects'))) {
      cpSync(from, join(ownDir, 'objects'), {
        recursive: true,
        force: false,
        filter: (path) => path !== join(from, 'info'),
      });
    }
  }
  return { slot, source, git, branchBase, recorder: new Recorder({ ...source, store }, request.warn) };
}

function present(request: WorkspaceRequest, { slot, source, recorder, git, branchBase }: Checkout): Workspace {
  const { project, env } = request;
  const { root } = slot;
  const cwd = join(root, relative(project.root, project.cwd));
  mkdirSync(cwd, { recursive: true });
  const { members, saved } = recordWorkspace(request, Promise.resolve(recorder));
  let unsaved = false;
  let closing: Promise<void> | undefined;

  async function deliver(changes: Changes, message: string): Promise<Changes> {
    if (!changes.patch_file) return changes;
    if (request.kind === 'patch_only') await findFit(changes.patch_file, [{ store: source.store, flags: [] }]);
    if (!branchBase) return changes;
    const branch = await commitOnBranch(
      request,
      branchBase,
      saved().changes.map(({ path }) => path),
      message,
    );
    if (!branch) return changes;
    if (request.keep) {
      // The registration is named outright: the checkout's `.git` file is the agent's to rewrite.
      await runGit(
        ['-c', 'core.hooksPath=/dev/null', `--git-dir=${git.dir}`, 'symbolic-ref', 'HEAD', `refs/heads/${branch}`],
        { cwd: project.root, env: userGitEnv(env) },
      );
      copyIndex(branchBase.store.dir, git.dir);
    }
    return { ...changes, delivery: 'branch', branch };
  }

  async function close(): Promise<void> {
    if (unsaved) request.warn('WORKSPACE_KEPT', `the patch could not be saved, so the work is left in ${root}`);
    return request.keep || unsaved ? slot.keep() : slot.release();
  }

  return {
    ...members,
    root,
    cwd,
    deliver,
    async savePatch(file) {
      unsaved = true;
      const changes = await members.savePatch(file);
      unsaved = false;
      return changes;
    },
    restore: (tree) => recorder.restore(tree).then(() => void mkdirSync(cwd, { recursive: true })),
    gitMounts: async (dir) =>
      buildGitView(dir, { root, shown: [{ root, git }], hidden: repositoriesIn(project.root), env }),
    rollBack: async (changes) => changes,
    fork: (name) => openFork(request, recorder, name),
    close: () => (closing ??= close()),
  };
}
