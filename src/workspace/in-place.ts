import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { SwitchError } from '../result/errors.ts';
import { claim, shortHash } from './claim.ts';
import { takeFirstSnapshot } from './first-snapshot.ts';
import { buildGitView, repositoriesIn } from './git-view.ts';
import { recordModes, removeNewFolders, restoreModes } from './modes.ts';
import type { RawPath } from './paths.ts';
import { watchForPlants } from './planted.ts';
import { Recorder } from './recorder.ts';
import { recordWorkspace } from './recording.ts';
import type { Workspace, WorkspaceRequest } from './workspace.ts';

/** The user's own checkout. It is usable at once; the first snapshot is taken meanwhile. */
export function openInPlace(request: WorkspaceRequest): Workspace {
  const { root, cwd } = request.project;
  const unlock = request.edits ? lockCheckout(request) : null;
  let modes: Map<RawPath, number> | undefined;
  let sandboxed = false;
  let setPlantsAside: (() => Promise<void>) | undefined;
  // The agent starts first: it takes longer, and cannot act until this is done.
  const ready = setImmediate().then(async () => {
    const recording = takeFirstSnapshot(request).then(async (baseline) => {
      if (request.rollback) modes = await recordModes(root, new Set(baseline.ignored));
      return new Recorder(baseline, request.warn);
    });
    setPlantsAside = await watchForPlants(request, recording);
    return recording;
  });
  const { members, saved } = recordWorkspace(request, ready);
  return {
    ...members,
    root,
    cwd,
    restore: () => Promise.reject(new Error("the user's checkout is reverted only by a rollback")),
    async gitMounts(dir) {
      sandboxed = true;
      return buildGitView(dir, { root, shown: repositoriesIn(root), hidden: [], env: request.env });
    },
    // Without the sandbox, what an agent does to git is meant to last.
    savePatch: (file) => members.savePatch(file).finally(() => sandboxed && setPlantsAside?.()),
    deliver: async (changes) => changes,
    async rollBack(changes) {
      const recorder = await ready;
      if (!modes) return changes;
      await recorder.undo(saved().tree);
      await removeNewFolders(root, modes, recorder.ignored);
      restoreModes(root, modes, recorder.byproducts);
      return { ...changes, delivery: 'rolled_back' };
    },
    async fork(name) {
      const { openFork } = await import('./isolated.ts');
      return openFork(request, await ready, name);
    },
    async close() {
      // The caller deletes the scratch folder next, in which git may still be writing.
      await ready.catch(() => {});
      unlock?.();
    },
  };
}

function lockCheckout({ project, cacheDir }: WorkspaceRequest): () => void {
  const unlock = claim(join(cacheDir, 'locks', `project-${shortHash(realpathSync.native(project.root))}`));
  if (unlock) return unlock;
  throw new SwitchError(
    'WORKSPACE_BUSY',
    `another run is editing ${project.root}`,
    'wait for it, or work beside it with --execution worktree',
  );
}
