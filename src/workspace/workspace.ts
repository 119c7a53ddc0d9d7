import type { Changes } from '../../generated/types.ts';
import type { WorkspaceKind } from '../result/vocabulary.ts';
import type { Mount } from './git-view.ts';
import type { FileContents } from './patch.ts';
import type { Project } from './project.ts';

export interface WorkspaceRequest {
  kind: WorkspaceKind;
  project: Project;
  runId: string;
  /** An editing in_place run holds the checkout's lock. */
  edits: boolean;
  /** Private to this run; the caller creates and deletes it. */
  scratchDir: string;
  /** Private to the user, and kept between runs. */
  cacheDir: string;
  /** Logs that the caller writes during the run; they are no part of the project. */
  ownFiles?(): string[];
  env: NodeJS.ProcessEnv;
  keep: boolean;
  rollback: boolean;
  /** Stops the opening only: after an abort, the patch must still be saved. */
  signal: AbortSignal;
  warn(code: string, message: string): void;
}

/** Where a run's steps work. Paths in changes and patches are relative to `root`. */
export interface Workspace {
  kind: WorkspaceKind;
  root: string;
  /** The same subfolder as the project's `cwd`. */
  cwd: string;
  /** The starting tree's id. In place, nothing may edit a file before it settles. */
  start: Promise<string>;
  /** The id of the recorded state now; equal ids mean no change. */
  snapshot(): Promise<string>;
  /** Goes back to a snapshot. Isolated kinds only. */
  restore(tree: string): Promise<void>;
  /** Text for a reviewer to read. */
  diff(from: string, to: string): Promise<string>;
  /** Keeps what a test or set-up command writes out of patches and rollbacks. */
  unrecorded<T>(command: () => Promise<T>): Promise<T>;
  /** Whole or not at all, else APPLY_CONFLICT. */
  applyPatch(file: string): Promise<void>;
  /** Whether the files already have this patch's changes. */
  holdsPatch(file: string): Promise<boolean>;
  /** Builds the sandbox's throwaway git directories in the empty, private `dir`; returns their mounts in order. */
  gitMounts(dir: string): Promise<Mount[]>;
  /** Takes the final snapshot and writes its patch, unless that is empty. */
  savePatch(file: string): Promise<Changes>;
  /** Both sides of each file that the saved patch adds or modifies. */
  savedContents(): Promise<FileContents[]>;
  /** After success: a worktree commits on its branch, and patch_only proves that its patch applies. */
  deliver(changes: Changes, message: string): Promise<Changes>;
  /** After a failure: undoes the saved patch, in place and if a rollback was asked for. */
  rollBack(changes: Changes): Promise<Changes>;
  /** An isolated patch_only workspace that starts from the current state. */
  fork(name: string): Promise<Workspace>;
  close(): Promise<void>;
}
