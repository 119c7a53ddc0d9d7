import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import Ajv from 'ajv';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';

export const GLOBAL = '../home/.cli-switch/config.yaml';
export const PROJECT = '.cli-switch.yaml';

const isEnvelope = new Ajv().compile(
  JSON.parse(readFileSync(new URL('../../dist/schema/envelope.json', import.meta.url), 'utf8')),
);

/** A fresh home beside an empty repository. Paths are relative to the repository. */
export function newUser(files = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'cli-switch-test-')));
  onTestFinished(() => rmSync(base, { recursive: true, force: true }));
  const root = join(base, 'project');
  const env = { PATH: process.env.PATH, HOME: join(base, 'home') };
  for (const folder of [root, env.HOME]) mkdirSync(folder);
  const text = (args, options = {}) =>
    execa(process.execPath, [new URL('../../dist/cli-switch.cjs', import.meta.url).pathname, ...args], {
      cwd: root,
      reject: false,
      extendEnv: false,
      ...options,
      env: { ...env, ...options.env },
    });
  const user = {
    root,
    env,
    home: join(env.HOME, '.cli-switch'),
    path: (path) => join(root, path),
    read: (path) => readFileSync(join(root, path), 'utf8'),
    write(path, content) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    },
    git: (...args) =>
      execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
        cwd: root,
        env,
        encoding: 'utf8',
      }),
    text,
    async json(args, options) {
      const result = await text([...args, '--json'], options);
      const envelope = JSON.parse(result.stdout);
      expect(isEnvelope(envelope)).toBe(true);
      return { ...envelope, exitCode: result.exitCode, printed: result.stdout + result.stderr };
    },
    show: (variables = {}, ...flags) => user.json(['config', 'show', ...flags], { env: variables }),
  };
  user.git('init', '-q');
  for (const [path, content] of Object.entries(files)) user.write(path, content);
  return user;
}
