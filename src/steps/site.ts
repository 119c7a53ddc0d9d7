import { mkdtempSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isInside } from '../process/executables.ts';
import type { Program } from '../process/supervise.ts';
import { childEnv } from '../sandbox/child-env.ts';
import { confine } from '../sandbox/confine.ts';
import type { PrivateHome } from '../sandbox/private-home.ts';
import { buildGitView, type Mount, repositoriesIn } from '../workspace/git-view.ts';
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
  readable?: string[];
  writable?: string[];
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
  const placed = { ...program, env: { ...inherited, ...run.extraEnv, ...program.env } };
  if (run.sandbox.kind === 'none') return placed;

  const viewDir = mkdtempSync(join(home.dir, 'git-'));
  const gitMounts =
    (await site.workspace?.gitMounts(viewDir)) ??
    buildGitView(viewDir, { root: site.root, shown: repositoriesIn(site.root), hidden: [], env });
  const confinement = {
    hidden: [storeHome, run.scratchDir],
    readable: [run.materialDir, ...config.sandbox.read_paths, ...readable, ...(writesWorkspace ? [] : [site.root])],
    writable: [home.home, home.tmp, ...writable, ...(writesWorkspace ? [site.root] : [])],
    mounts: [...gitMounts, ...configMasks(run, site, viewDir)],
  };
  return confine(placed, run.sandbox, confinement, env);
}
