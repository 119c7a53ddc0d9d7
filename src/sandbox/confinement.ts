import type { Mount } from '../workspace/git-view.ts';

/** What a confined program sees. Everything else on the machine is readable and cannot be written. */
export interface Confinement {
  /** Folders that are out of sight, but for the paths below. */
  hidden: string[];
  readable: string[];
  writable: string[];
  /** Applied last: the stand-in for the git directory, and masks over files that hold a key. */
  mounts: Mount[];
}
