import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import coerce from 'semver/functions/coerce.js';
import satisfies from 'semver/functions/satisfies.js';
import { engines } from '../../../package.json';
import { detectTestCommand } from '../../catalog/test-command.ts';
import type { Settings } from '../../config/settings.ts';
import { SwitchError, toSwitchError } from '../../result/errors.ts';
import { SANDBOX_HINT, type Sandbox } from '../../sandbox/detect.ts';
import { runGit, userGitEnv } from '../../workspace/git.ts';
import { type Check, check, problem } from './check.ts';

// For GIT_CONFIG_GLOBAL, which keeps the user's filters and hooks out of snapshots.
const OLDEST_GIT = '2.32';

export const checkNode = (): Check =>
  satisfies(process.versions.node, engines.node, { includePrerelease: true })
    ? check('node', 'ok', `${process.versions.node} at ${process.execPath}`)
    : check('node', 'warn', `${process.versions.node} is too old`, `install Node ${engines.node}`);

export async function checkGit({ project, env }: Settings): Promise<Check> {
  try {
    const version = coerce((await runGit(['--version'], { cwd: project.cwd, env: userGitEnv(env) })).toString());
    return version && satisfies(version, `>=${OLDEST_GIT}`)
      ? check('git', 'ok', version.version)
      : check('git', 'warn', `${version ?? 'its version'} is too old`, `install git ${OLDEST_GIT} or later`);
  } catch (thrown) {
    return problem('git', toSwitchError(thrown));
  }
}

export function checkProject({ project, config }: Settings): Check {
  if (!project.git)
    return check(
      'project',
      'warn',
      `${project.root} is not in a git repository, so only tasks that read can run in place`,
      'run git init, or use --execution temp_copy',
    );
  const detected = detectTestCommand(project);
  const tests = config.loop.verify_command
    ? `edits are checked with \`${config.loop.verify_command}\``
    : `loop.verify_command is not set${detected ? ` (cli-switch init would set \`${detected}\`)` : ''}`;
  return check('project', 'ok', `${project.root}; ${tests}`);
}

const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));

export function checkHistory(home: string): Check {
  try {
    accessSync(`${nearestExisting(home)}/`, constants.W_OK);
    return check('history', 'ok', `runs are stored in ${home}`);
  } catch {
    const fix = 'set CLI_SWITCH_HOME to a folder that you can write';
    return check('history', 'warn', `${home} cannot be written, so runs will not be stored`, fix);
  }
}

export function checkSandbox({ config, sources }: Settings, sandbox: Sandbox): Check {
  if (sandbox.kind !== 'none') return check('sandbox', 'ok', `${sandbox.kind} at ${sandbox.path}`);
  const { mode } = config.sandbox;
  if (mode === 'required')
    return problem(
      'sandbox',
      new SwitchError('SANDBOX_UNAVAILABLE', `it is required, and ${sandbox.reason}`, SANDBOX_HINT),
    );
  const fix = mode === 'off' ? `remove sandbox.mode from ${sources['sandbox.mode']}` : SANDBOX_HINT;
  return check('sandbox', 'warn', `${sandbox.reason}, so an agent's commands run with your own access`, fix);
}
