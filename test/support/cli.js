import { execFileSync, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import Ajv from 'ajv';
import { expect, onTestFinished } from 'vitest';
import { AGENT_BIN, CLI, ROOT } from './paths.js';
import { startRelay } from './relay.js';

export const KEY = 'sk-made-up-relay-key-0123456789';
export const BOTH_AGENTS = ['claude-code', 'codex'];

const ajv = new Ajv({ allowUnionTypes: true });
const validators = {};

export function expectValid(schemaName, value) {
  validators[schemaName] ??= ajv.compile(JSON.parse(readFileSync(`${ROOT}dist/schema/${schemaName}.json`, 'utf8')));
  validators[schemaName](value);
  expect(validators[schemaName].errors).toBeNull();
  return value;
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** Ids of the processes whose command line holds `marker`. */
export function processesWith(marker) {
  const commandLine = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && commandLine(pid).includes(marker));
}

/** A sleep that can be told from every other test's. */
export function sleeper() {
  const seconds = `900.${randomInt(1e9)}`;
  return { command: `sleep ${seconds}`, count: () => processesWith(`sleep\0${seconds}`).length };
}

export const eventually = (condition) => expect.poll(condition, { timeout: 30_000, interval: 25 });

/**
 * A user's machine for one test: a fresh HOME, a git project, the named real agents on PATH, and nothing else in the environment.
 * With a `script`, it also has a scripted relay and the two variables that point at it.
 */
export const machine = async ({ script, tls, ...contents } = {}) =>
  machineWith(script && (await startRelay(script, { tls })), contents);

export function machineWith(
  relay,
  {
    files = { 'parse.js': 'export const parse = (text) => JSON.parse(text);\n' },
    agents = ['claude', 'codex'],
    git: withGit = true,
    config,
  },
) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'cs-')));
  const [home, project, bin, tmp] = ['home', 'project', 'bin', 'tmp'].map((name) => join(dir, name));
  for (const folder of [home, project, bin, tmp]) mkdirSync(folder);
  for (const agent of agents) symlinkSync(realpathSync(join(AGENT_BIN, agent)), join(bin, agent));
  const env = {
    HOME: home,
    TMPDIR: tmp,
    PATH: `${bin}:${dirname(process.execPath)}:/usr/bin:/bin`,
    ...(relay && { SWITCH_API_KEY: KEY, SWITCH_BASE_URL: relay.url }),
  };
  const children = [];
  onTestFinished(() => {
    for (const child of children) child.kill('SIGKILL');
    relay?.close();
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  });

  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: project,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  const commit = (more = {}) => {
    writeFiles(project, more);
    git('add', '-A');
    git('commit', '-q', '--allow-empty', '-m', 'work');
  };
  writeFiles(project, files);
  if (config)
    writeFiles(home, { '.cli-switch/config.yaml': typeof config === 'string' ? config : JSON.stringify(config) });
  if (withGit) {
    git('init', '-q', '-b', 'main');
    commit();
  }

  /** `shell` is a command line around the call, which it names as "$@". Every JSON result is checked against its schema. */
  function start(args, { env: more, cwd = project, input, shell, ...spawnOptions } = {}) {
    const call = [process.execPath, CLI, ...args];
    const [command, ...rest] = shell ? ['/bin/bash', '--norc', '-c', shell, 'bash', ...call] : call;
    const child = spawn(command, rest, {
      cwd,
      env: { ...env, ...more },
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
      ...spawnOptions,
    });
    children.push(child);
    child.stdin?.on('error', () => {}).end(input);
    const done = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
      ([stdout, stderr, [code]]) => {
        const isRun = args[0] === 'run' || (args[0] === 'skill' && args[1] === 'run');
        const json =
          args.includes('--json') && stdout
            ? expectValid(isRun ? 'result' : 'envelope', JSON.parse(stdout))
            : undefined;
        return { code, stdout, stderr, ...json };
      },
    );
    return { child, done };
  }
  const cli = (args, options) => start(args, options).done;

  return {
    ...{ dir, home, project, bin, tmp, env, relay, git, commit, start, cli },
    run: (task, flags = [], options = {}) => cli(['run', task, '--json', ...flags], options),
    plan: (task, flags = [], options = {}) => cli(['run', task, '--json', '--dry-run', ...flags], options),
    write: (more) => writeFiles(project, more),
    read: (path) => (existsSync(join(project, path)) ? readFileSync(join(project, path), 'utf8') : null),
  };
}
