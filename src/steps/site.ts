import { existsSync, mkdtempSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isInside } from '../process/executables.ts';
import type { Program } from '../process/supervise.ts';
import { childEnv } from '../sandbox/child-env.ts';
import { confine } from '../sandbox/confine.ts';
import type { PrivateHome } from '../sandbox/private-home.ts';
import { buildGitView, type Mount, repositoriesIn } from '../workspace/git-view.ts';
import { OBEYED_BY_RUNS } from '../workspace/planted.ts';
import { foldersOf } from '../workspace/project.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Run } from './run.ts';

/** Where steps work. `workspace` is null when nothing is recorded: reading in place, or editing under --no-git. */
export interface Site {
  root: string;
  cwd: string;
  workspace: Workspace | null;
}

export const siteOf = (workspace: Workspace): Site => ({ root: workspace.root, cwd: workspace.cwd, workspace });

/** The part of a run that decides how a program is started. */
export type Surroundings = Pick<Run, 'settings' | 'sandbox' | 'redactor' | 'scratchDir' | 'materialDir' | 'extraEnv'>;

interface Placement {
  home: PrivateHome;
  writesWorkspace: boolean;
  /** More of the parent's variables. */
  passEnv?: string[];
  /** Variables that the user's own override. */
  defaults?: Record<string, string>;
  readable?: string[];
  writable?: string[];
  /** Show an isolated workspace at the project's path too, where an editable install or a link looks for the code. */
  standsIn?: boolean;
}

/** Config files that hold a secret outright, wherever the child could see them. */
function configMasks({ settings, redactor }: Surroundings, site: Site, dir: string): Mount[] {
  const { files, project, home } = settings;
  const empty = join(dir, 'masked');
  const paths = files
    .filter(({ path }) => statSync(path, { throwIfNoEntry: false })?.isFile())
    .map(({ path }) => realpathSync(path))
    .filter(
      (path) => !isInside(path, home) && redactor.secrets.some((secret) => readFileSync(path, 'utf8').includes(secret)),
    );
  const copies = paths
    .filter((path) => isInside(path, project.root))
    .map((path) => site.root + path.slice(project.root.length));
  if (paths.length > 0) writeFileSync(empty, '');
  return [...new Set([...paths, ...copies])]
    .filter((path) => statSync(path, { throwIfNoEntry: false }))
    .map((target) => ({ source: empty, target, writable: false }));
}

/** In place, a rejected change stays on disk, and the next run would obey it. */
function ownFileGuards({ settings: { project, home } }: Surroundings, site: Site): Mount[] {
  if (site.root !== project.root) return [];
  return foldersOf(project)
    .flatMap((folder) => OBEYED_BY_RUNS.map((name) => join(folder, name)))
    .filter((path) => existsSync(path) && realpathSync.native(path) === path && !isInside(path, home))
    .map((path) => ({ source: path, target: path, writable: false }));
}

/** Not where it would cover something that the program needs. */
function standIn({ settings: { project, config }, scratchDir }: Surroundings, site: Site): Mount[] {
  const needed = [site.root, scratchDir, ...config.sandbox.read_paths];
  if (needed.some((path) => isInside(path, project.root))) return [];
  return [{ source: site.root, target: project.root, writable: false }];
}

/** A program as a step starts it: with the allowlisted environment, a private HOME and the OS sandbox. */
export async function placeProgram(
  run: Surroundings,
  site: Site,
  program: Program,
  placement: Placement,
): Promise<Program> {
  const { env, config, project, home: storeHome } = run.settings;
  const { home, writesWorkspace, passEnv = [], readable = [], writable = [] } = placement;
  const inherited = childEnv(env, [...config.sandbox.pass_env, ...passEnv], {
    ...home,
    projectRoot: project.root,
    workspaceRoot: site.root,
  });
  const placed = { ...program, env: { ...placement.defaults, ...inherited, ...run.extraEnv, ...program.env } };
  if (run.sandbox.kind === 'none') return placed;

  const viewDir = mkdtempSync(join(home.dir, 'git-'));
  const gitMounts =
    (await site.workspace?.gitMounts(viewDir)) ??
    buildGitView(viewDir, { root: site.root, shown: repositoriesIn(site.root), hidden: [], env });
  const masks = configMasks(run, site, viewDir);
  // It would show the copy of a masked file.
  const alias =
    placement.standsIn && !masks.some(({ target }) => isInside(target, site.root)) ? standIn(run, site) : [];
  const confinement = {
    hidden: [storeHome, run.scratchDir],
    readable: [run.materialDir, ...config.sandbox.read_paths, ...readable, ...(writesWorkspace ? [] : [site.root])],
    writable: [home.home, home.tmp, ...writable, ...(writesWorkspace ? [site.root] : [])],
    mounts: [...gitMounts, ...ownFileGuards(run, site), ...masks, ...alias],
  };
  return confine(placed, run.sandbox, confinement, env);
}
