import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { AGENT_BIN, ROOT } from '../test/support/paths.js';
import { startRelay } from '../test/support/relay.js';

export const KEY = 'sk-made-up-benchmark-key';
export const TASK = 'add input validation to parse.js';
export const ANSWER = 'Scripted answer.';

function install(dir) {
  const npm = (...args) =>
    execFileSync('npm', [...args, '--silent', '--ignore-scripts'], { cwd: ROOT, encoding: 'utf8' }).trim();
  const tarball = npm('pack', '--pack-destination', dir).split('\n').at(-1);
  npm('install', '--global', '--prefix', dir, join(dir, tarball));
  return join(dir, 'bin/cli-switch');
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** An installed cli-switch, an instant scripted relay, and clean places to run in. */
export async function openStage() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'bench-')));
  const folder = () => mkdtempSync(join(dir, 'f'));
  const stage = { folder, cli: process.env.BENCH_CLI ?? install(folder()), script: () => ANSWER };
  const relay = await startRelay((request) => (request.protocol ? stage.script(request) : { status: 404 }));
  // Agents call home by default; this refuses at once, so that nothing leaves the machine and no wait is counted.
  const deadEnd = createServer().on('connect', (_, socket) =>
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'),
  );
  await once(deadEnd.listen(0, '127.0.0.1'), 'listening');

  /** An environment with a new HOME, as a CI job has. */
  const freshEnv = () => ({
    HOME: folder(),
    TMPDIR: folder(),
    PATH: `${dirname(process.execPath)}:${realpathSync(AGENT_BIN)}:/usr/bin:/bin`,
    HTTPS_PROXY: `http://127.0.0.1:${deadEnd.address().port}`,
    NO_PROXY: '127.0.0.1',
    SWITCH_API_KEY: KEY,
    SWITCH_BASE_URL: relay.url,
  });

  function repository(files = { 'parse.js': 'export const parse = JSON.parse;\n' }) {
    const root = folder();
    writeFiles(root, files);
    const commit =
      'git init -q -b main && git add -A && git -c user.name=b -c user.email=b@example.com -c gc.auto=0 commit -qm start';
    execFileSync('sh', ['-c', commit], { cwd: root, env: freshEnv() });
    return root;
  }

  function close() {
    relay.close();
    deadEnd.close();
    rmSync(dir, { recursive: true, force: true });
  }
  return Object.assign(stage, { relay, freshEnv, repository, close });
}
