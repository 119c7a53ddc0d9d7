import { SwitchError } from '../result/errors.ts';
import { openInPlace } from './in-place.ts';
import type { Workspace, WorkspaceRequest } from './workspace.ts';

export type { Workspace, WorkspaceRequest };

export async function openWorkspace(request: WorkspaceRequest): Promise<Workspace> {
  const { kind, project, signal } = request;
  signal.throwIfAborted();
  if (!project.git && kind !== 'temp_copy') {
    throw new SwitchError(
      'NOT_A_REPOSITORY',
      `the ${kind} workspace needs a git repository, and ${project.root} is not in one`,
      'run git init, or use --execution temp_copy',
    );
  }
  if (kind === 'in_place') return openInPlace(request);
  const { openIsolated } = await import('./isolated.ts');
  return openIsolated(request);
}
