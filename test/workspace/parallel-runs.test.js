import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { contents, exists, ISOLATED, read, setUp, summary, write } from './repository.js';

/** Opens workspaces in a process of their own, and returns their roots and a way to kill it. */
async function openElsewhere(user, kinds) {
  const here = fileURLToPath(new URL('.', import.meta.url));
  const program = `import { openWorkspace } from '../../src/workspace/open.ts';
    const open = (request) => openWorkspace({ ...request, signal: new AbortController().signal });
    process.on('message', async (requests) => process.send((await Promise.all(requests.map(open))).map(({ root }) => root)));`;
  const outfile = join(user.folder('program'), 'run.mjs');
  await build({
    stdin: { contents: program, resolveDir: here },
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    outfile,
  });
  fs.symlinkSync(join(here, '../../node_modules'), join(user.folder('program'), 'node_modules'));
  const child = spawn(process.execPath, [outfile], { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  child.send(kinds.map((kind) => user.request(kind)));
  const [roots] = await once(child, 'message');
  return { roots, kill: () => child.kill('SIGKILL') && once(child, 'exit') };
}

test.each(ISOLATED)('16 %s runs at once all succeed', async (kind) => {
  const user = setUp();
  const names = Array.from({ length: 16 }, (_, at) => `file-${at}`);
  const results = await Promise.all(names.map((name) => user.run(kind, { [name]: 'x\n' }, { runId: name })));
  expect(results.map(summary)).toEqual(names.map((name) => [`added ${name}`]));
  expect(user.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(user.warnings).toEqual([]);
});

test('one editing run holds the checkout until it ends or is killed', async () => {
  const user = setUp();
  const holder = await openElsewhere(user, ['in_place']);
  await expect(user.open('in_place')).rejects.toMatchObject({ code: 'WORKSPACE_BUSY' });
  await user.open('in_place', { edits: false });
  await holder.kill();
  const next = await user.open('in_place');
  await expect(user.open('in_place')).rejects.toMatchObject({ code: 'WORKSPACE_BUSY' });
  await next.close();
  await user.open('in_place');
});

test('the next run clears what a killed one left, and spares live ones', async () => {
  const user = setUp();
  const before = contents(user.root, /^$/);
  const other = await openElsewhere(user, ISOLATED);
  for (const root of other.roots) write(root, { left: 'x' });
  await user.run('temp_copy', {});
  expect(other.roots.map((root) => read(root, 'left'))).toEqual(['x', 'x', 'x']);
  await other.kill();
  await user.run('patch_only', {});
  expect(other.roots.filter((root) => exists(root, 'left'))).toEqual([]);
  expect(contents(user.root, /^$/)).toEqual(before);
});

test.each(ISOLATED)('an abort while %s opens leaves nothing', async (kind) => {
  const user = setUp();
  const controller = new AbortController();
  const opening = user.open(kind, { signal: controller.signal });
  controller.abort(new Error('stopped'));
  await expect(opening).rejects.toThrow('stopped');
  expect(fs.readdirSync(user.folder('cache/checkouts'))).toEqual([]);
});
