import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { wrongInput } from './failure.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli-switch.cjs');

const CREDENTIAL = /_API_KEY$|_OAUTH_TOKEN$|^(GH|GITHUB)_TOKEN$/;

/** Never in the checkout, whose .npmrc a pull request could aim at its own registry. */
export function setUp(command, ...args) {
  const line = [command, ...args].join(' ');
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !CREDENTIAL.test(name)));
  console.error(`::group::${line}`);
  const { status, signal, error } = spawnSync(command, args, { cwd: ROOT, env, stdio: ['ignore', 2, 2] });
  console.error('::endgroup::');
  if (status !== 0) throw new Error(`${line} failed (${error?.code ?? signal ?? `exit ${status}`})`);
}

/** The npm package of `NAME` or `NAME@VERSION`; by default at the version that the tests drive. */
function packageOf(wanted, known, semver) {
  const [typed, version] = wanted.split('@');
  const name = typed.toLowerCase().replaceAll('_', '-');
  const agent = known.find(({ id, aliases = [] }) => [id, ...aliases].includes(name));
  if (!agent)
    throw wrongInput(
      `the action cannot install "${typed}"`,
      `use one of ${known.map(({ id }) => id).join(', ')}; or install it in an earlier step, and put --agent in args`,
    );
  if (version !== undefined && !semver.valid(version))
    throw wrongInput(`${wanted} names no exact version`, `write ${typed} or ${typed}@1.2.3`);
  return `${agent.install.split(' ').at(-1)}@${version ?? semver.minVersion(agent.tested_versions)}`;
}

/** Builds cli-switch and installs the agents. Returns the folder that has their commands. */
export async function install(agents, temporaryDir) {
  if (!existsSync(CLI)) {
    setUp('npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
    setUp('node', 'scripts/build.js');
  }
  const [{ parse }, { default: semver }] = await Promise.all([import('yaml'), import('semver')]);
  const { engines } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  if (!semver.satisfies(process.version, engines.node))
    throw wrongInput(`cli-switch needs Node ${engines.node}, not ${process.version}`, 'run actions/setup-node first');

  const registry = join(ROOT, 'registry/agents');
  const known = readdirSync(registry)
    .map((file) => parse(readFileSync(join(registry, file), 'utf8')))
    .filter((agent) => agent.install?.startsWith('npm ') && agent.tested_versions);
  const packages = new Set(agents.map((agent) => packageOf(agent, known, semver)));
  const prefix = join(temporaryDir, 'cli-switch-tools');
  const bin = join(prefix, 'bin');
  mkdirSync(bin, { recursive: true });
  // Some agents put their binary in place with an install script.
  const scripts = [...packages].map((each) => `--allow-scripts=${each.slice(0, each.lastIndexOf('@'))}`);
  setUp('npm', 'install', '--global', '--prefix', prefix, '--no-audit', '--no-fund', ...scripts, ...packages);
  rmSync(join(bin, 'cli-switch'), { force: true });
  symlinkSync(CLI, join(bin, 'cli-switch'));
  return bin;
}
