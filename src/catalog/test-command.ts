import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseForeignJson } from '../result/foreign-json.ts';
import { decodeMaterial } from '../validation/text-file.ts';
import { foldersOf, type Project } from '../workspace/project.ts';

function commandIn(folder: string, folders: string[]): string | null {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const text = (name: string): string =>
    statSync(join(folder, name), { throwIfNoEntry: false })?.isFile()
      ? decodeMaterial(readFileSync(join(folder, name)))
      : '';
  const manifest = parseForeignJson(text('package.json'));
  // `npm init` writes a test script that only fails.
  if (manifest?.scripts?.test && !String(manifest.scripts.test).includes('no test specified')) {
    const uses = (manager: string, lockfile: string): boolean =>
      String(manifest.packageManager).startsWith(manager) || folders.some((each) => existsSync(join(each, lockfile)));
    return uses('pnpm', 'pnpm-lock.yaml') ? 'pnpm test' : uses('yarn', 'yarn.lock') ? 'yarn test' : 'npm test';
  }
  if (has('Cargo.toml')) return 'cargo test';
  if (has('go.mod')) return 'go test ./...';
  const pythonFiles = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'setup.py', 'requirements.txt'];
  if (
    has('pytest.ini') ||
    has('conftest.py') ||
    pythonFiles.some((name) => text(name).includes('pytest') || (has(name) && has('tests')))
  )
    return ['.venv/bin/pytest', 'venv/bin/pytest'].find(has) ?? 'pytest';
  return ['Makefile', 'makefile', 'GNUmakefile'].some((name) => /^test\s*:(?!=)/m.test(text(name)))
    ? 'make test'
    : null;
}

/** The test command of the nearest folder that has one, to be run from the project's `cwd`. */
export function detectTestCommand(project: Project): string | null {
  const folders = foldersOf(project);
  for (const [depth, folder] of folders.entries()) {
    const command = commandIn(folder, folders);
    if (command) return depth === 0 ? command : `cd ${Array(depth).fill('..').join('/')} && ${command}`;
  }
  return null;
}
