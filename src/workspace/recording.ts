import { resolve } from 'node:path';
import type { Changes } from '../../generated/types.ts';
import { applyWhole, findFit } from './apply.ts';
import { type Patch, readContents, writePatch } from './patch.ts';
import type { Recorder } from './recorder.ts';
import { createStore } from './store.ts';
import { diffText } from './trees.ts';
import type { Workspace, WorkspaceRequest } from './workspace.ts';

type Shared =
  'kind' | 'start' | 'snapshot' | 'diff' | 'unrecorded' | 'applyPatch' | 'holdsPatch' | 'savePatch' | 'savedContents';

export interface Recording {
  members: Pick<Workspace, Shared>;
  /** The patch saved last. */
  saved(): Patch;
}

/** The part of a workspace that is the same in every kind. */
export function recordWorkspace(request: WorkspaceRequest, ready: Promise<Recorder>): Recording {
  const { kind, project } = request;
  const baseline = ready.then((recorder) => recorder.baseline);
  const start = baseline.then(({ tree }) => tree);
  // Whoever awaits the start sees its failure; until then it must not end the process.
  start.catch(() => {});
  let patch: Patch | undefined;
  const saved = (): Patch => {
    if (!patch) throw new Error('no patch has been saved yet');
    return patch;
  };
  const snapshot = async (): Promise<string> => (await ready).snapshot();

  async function applyPatch(file: string): Promise<void> {
    const { store, settings } = await baseline;
    const converted = createStore({
      ...request,
      project: { ...project, root: store.root },
      settings,
      content: 'converted',
    });
    // A model that writes a diff by hand often miscounts its lines, and never writes CRLF.
    const attempts = [store, converted].flatMap((each) => [[], ['--recount']].map((flags) => ({ store: each, flags })));
    await applyWhole(resolve(project.cwd, file), attempts);
  }

  async function savePatch(file: string): Promise<Changes> {
    const { store, tree } = await baseline;
    const path = resolve(project.cwd, file);
    patch = await writePatch(store, tree, await snapshot(), path);
    return {
      files: patch.files,
      base_tree: tree,
      delivery: kind === 'in_place' ? 'applied' : 'patch',
      patch_file: patch.files.length > 0 ? path : null,
      branch: null,
      workspace_dir: kind !== 'in_place' && request.keep ? store.root : null,
    };
  }

  return {
    saved,
    members: {
      kind,
      start,
      snapshot,
      applyPatch,
      savePatch,
      holdsPatch: async (file) =>
        findFit(file, [{ store: (await baseline).store, flags: ['--reverse'] }]).then(
          () => true,
          () => false,
        ),
      diff: async (from, to) => diffText((await baseline).store, from, to),
      unrecorded: async (command) => (await ready).unrecorded(command),
      savedContents: async () => readContents((await baseline).store, saved().changes),
    },
  };
}
