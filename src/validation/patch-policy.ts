import { readlinkSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Changes, Warning } from '../../generated/types.ts';
import { SwitchError } from '../result/errors.ts';
import type { FileContents } from '../workspace/patch.ts';
import { statOf } from '../workspace/paths.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface PatchPolicy {
  protectedPaths: string[];
  maxFiles: number;
  secrets: string[];
}

const CI_FILE =
  /^(\.github\/(workflows|actions)|\.(gitea|forgejo)\/workflows|\.circleci|\.buildkite|\.woodpecker|\.gitlab\/ci|\.ci)\/|(^|\/)(Jenkinsfile|(\.gitlab-ci|\.travis|\.drone|\.woodpecker|azure-pipelines|bitbucket-pipelines|cloudbuild|\.?appveyor)\.ya?ml)$/;
const TEST_FILE =
  /(^|\/)((tests?|specs?|__tests__|__snapshots__|testdata|e2e)\/|(test_[^/]*|conftest)\.py$)|[._-](test|spec)\.\w+$|Tests?\.\w+$/;
const MAX_NAMED = 10;
const MAX_LINKS_FOLLOWED = 40;

/** Throws PATCH_REJECTED, or returns what a reader of the saved patch should look at. */
export async function checkPatch(changes: Changes, workspace: Workspace, policy: PatchPolicy): Promise<Warning[]> {
  const paths = changes.files.map(({ path }) => path);
  if (paths.length === 0) return [];
  const contents = await workspace.savedContents();
  const refuse = (found: string[], what: string, hint: string): void => {
    if (found.length > 0) throw new SwitchError('PATCH_REJECTED', `the change ${what}: ${list(found)}`, hint);
  };

  // Secrets come first: that refusal tells the user not to share the patch.
  const leaks = contents.filter((file) => addsSecret(file, policy.secrets)).map(({ path }) => path);
  refuse(
    leaks,
    'adds a known secret',
    'do not share the patch; remove the secret from it, and consider replacing the secret',
  );
  const links = new Set(contents.filter(({ symlink }) => symlink).map(({ path }) => path));
  const escapes = paths.filter((path) => escapesTree(path, links.has(path) ? workspace.root : null));
  refuse(escapes, 'leads outside the project or into .git', 'read the patch before you use any of it');
  refuse(
    await matching(paths, policy.protectedPaths),
    'touches protected paths',
    'make that change yourself, or read the patch and pass its file to: cli-switch apply',
  );
  if (paths.length > policy.maxFiles) {
    throw new SwitchError(
      'PATCH_REJECTED',
      `the change touches ${paths.length} files; the limit is ${policy.maxFiles}`,
      'narrow the task, or raise policy.max_files',
    );
  }

  const existing = changes.files.filter(({ status }) => status !== 'added').map(({ path }) => path);
  return [
    ...pointOut(
      'CI_FILES_CHANGED',
      'CI files changed',
      paths.filter((path) => CI_FILE.test(path)),
    ),
    ...pointOut(
      'TESTS_CHANGED',
      'existing tests were changed or deleted',
      existing.filter((path) => TEST_FILE.test(path)),
    ),
  ];
}

function addsSecret({ path, before, after }: FileContents, secrets: string[]): boolean {
  return secrets.some(
    (secret) =>
      secret !== '' && (count(after, secret) > count(before, secret) || (before.length === 0 && path.includes(secret))),
  );
}

function count(content: Buffer, secret: string): number {
  let found = 0;
  for (let at = content.indexOf(secret); at !== -1; at = content.indexOf(secret, at + 1)) found++;
  return found;
}

/** Walks a path step by step; given a root, it follows the links there, since two harmless ones can add up to an escape. */
function escapesTree(path: string, root: string | null): boolean {
  if (isAbsolute(path)) return true;
  const ahead = path.split('/');
  const walked: string[] = [];
  for (let followed = 0; ahead.length > 0 && followed < MAX_LINKS_FOLLOWED; ) {
    const step = ahead.shift() as string;
    if (step.toLowerCase() === '.git') return true;
    if (step === '..') {
      if (walked.pop() === undefined) return true;
    } else if (root && statOf(join(root, ...walked, step))?.isSymbolicLink() && step !== '' && step !== '.') {
      const target = readlinkSync(join(root, ...walked, step));
      if (isAbsolute(target)) return true;
      ahead.unshift(...target.split('/'));
      followed++;
    } else if (step !== '' && step !== '.') {
      walked.push(step);
    }
  }
  return false;
}

/** A pattern protects what it matches and all below that; so does a link or file put in place of a folder on its way. */
async function matching(paths: string[], patterns: string[]): Promise<string[]> {
  if (patterns.length === 0) return [];
  const { default: picomatch } = await import('picomatch');
  const globs = patterns.map((pattern) => pattern.replace(/^\.?\/|\/$/g, '')).filter(Boolean);
  // Letter case is ignored, because it is on the disks of macOS.
  const isProtected = picomatch(
    globs.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true, nocase: true },
  );
  return paths.filter((path) => isProtected(path) || globs.some((glob) => glob.startsWith(`${path}/`)));
}

function pointOut(code: string, what: string, paths: string[]): Warning[] {
  return paths.length > 0 ? [{ code, message: `${what}: ${list(paths)}` }] : [];
}

function list(paths: string[]): string {
  const more = paths.length - MAX_NAMED;
  return paths.slice(0, MAX_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
