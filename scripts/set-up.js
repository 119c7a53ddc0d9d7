// Makes a fresh clone ready for the tests and the demo: packages, the pinned agent CLIs, and a current build.
import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

function install(folder) {
  const installed = join(folder, 'node_modules/.package-lock.json');
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(join(folder, 'package-lock.json')).mtimeMs)
    return;
  execFileSync('npm', ['ci', '--no-audit', '--no-fund', '--include=dev'], { cwd: folder, stdio: 'inherit' });
}

for (const folder of ['.', 'test/agent-clis']) install(join(root, folder));
execFileSync(process.execPath, [join(root, 'scripts/build.js'), '--types'], { stdio: 'inherit' });
