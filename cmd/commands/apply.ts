import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Warning } from '../../generated/types.ts';
import { homeOf } from '../../src/config/home.ts';
import { readRun } from '../../src/history/store.ts';
import { isInside } from '../../src/process/executables.ts';
import { patchRejection } from '../../src/result/envelope.ts';
import { SwitchError } from '../../src/result/errors.ts';
import { applyToProject } from '../../src/workspace/apply.ts';
import { findProject, type Project } from '../../src/workspace/project.ts';
import { type Command, type Flag, SETTINGS_FLAGS } from '../command.ts';

interface Source {
  file: string;
  project: Project;
  warnings: Warning[];
}

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() === true;

function fromRun(home: string, typed: string, project: Project): Source {
  if (/[./]/.test(typed))
    throw new SwitchError('USAGE', `${typed} is not a file`, 'name a patch file, or a run from: cli-switch runs list');
  const { result, project_root: root } = readRun(home, typed);
  const file = result.data?.changes?.patch_file;
  const rejection = patchRejection(result);
  if (rejection) {
    throw new SwitchError(
      'PATCH_REJECTED',
      `the patch of run ${typed} was rejected: ${rejection.message}`,
      `read it, and if you want it all the same: cli-switch apply ${file}`,
    );
  }
  if (!file)
    throw new SwitchError('NO_CHANGES', `run ${typed} changed nothing`, 'pick another from: cli-switch runs list');
  if (!isFile(file))
    throw new SwitchError(
      'RUN_NOT_FOUND',
      `the patch of run ${typed} is no longer at ${file}`,
      'if you moved it, name the file',
    );
  return {
    file,
    // Outside a repository, only the run knows which folder its paths start from.
    project: !project.git && isInside(project.cwd, root) ? { ...project, root } : project,
    warnings: result.error
      ? [{ code: 'RUN_FAILED', message: `this patch is from a run that ended with ${result.error.code}` }]
      : [],
  };
}

const apply: Command<{ source: string; cwd?: string }> = {
  syntax: 'apply <source>',
  summary: "Apply a run's patch, or a patch file, whole or not at all.",
  flags: { cwd: SETTINGS_FLAGS.cwd as Flag },
  examples: ['apply 3f9a', 'apply changes.patch'],
  async execute(args, { cwd, env }) {
    const here = findProject(resolve(cwd, args.cwd ?? '.'));
    const named = resolve(cwd, args.source);
    const { file, project, warnings } = isFile(named)
      ? { file: named, project: here, warnings: [] }
      : fromRun(homeOf(env, cwd), args.source, here);
    const files = await applyToProject(project, file, env);
    return {
      data: { patch_file: file, files },
      text: files.map(({ status, path }) => `${status.padEnd(8)} ${path}`).join('\n'),
      warnings,
    };
  },
};

export default [apply];
