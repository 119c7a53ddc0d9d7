import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyToProject } from '../../src/workspace/apply.ts';
import { findProject } from '../../src/workspace/project.ts';
import { contents, KINDS, setUp } from './repository.js';

// Few names, so that edits often hit a file, and files and folders swap places.
const path = fc.array(fc.constantFrom('a', 'b c', 'é', '-d'), { minLength: 1, maxLength: 3 });
const text = fc
  .array(fc.constantFrom('one\n', 'two\r\n', ' \n', '--- a\n', 'end'), { maxLength: 8 })
  .map((lines) => lines.join(''));
const content = fc.oneof(text, fc.uint8Array({ maxLength: 30 }));
const edits = fc.array(fc.record({ path, content, type: fc.constantFrom('file', 'file', 'program', 'link', 'gone') }), {
  minLength: 2,
  maxLength: 8,
});

function perform(root, steps) {
  for (const { path, content, type } of steps) {
    const file = join(root, ...path);
    for (let depth = 1; depth < path.length; depth++) {
      const folder = join(root, ...path.slice(0, depth));
      if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
      fs.rmSync(folder, { force: true });
      fs.mkdirSync(folder);
    }
    fs.rmSync(file, { recursive: true, force: true });
    if (type === 'link') fs.symlinkSync(`target-${content.length}`, file);
    else if (type !== 'gone') fs.writeFileSync(file, content, { mode: type === 'program' ? 0o755 : 0o644 });
  }
}

const filesOf = (root) => Object.entries(contents(root)).filter(([name]) => !name.endsWith('/'));

test.each(KINDS)('in %s, the patch applied to the start reproduces the end', async (kind) => {
  const user = setUp();
  let round = 0;
  const property = fc.asyncProperty(edits, edits, edits, async (committed, uncommitted, byAgent) => {
    perform(user.root, committed);
    user.git('add', '-A');
    user.git('commit', '-qm', 'Start', '--allow-empty');
    perform(user.root, uncommitted);
    const start = contents(user.root);
    const workspace = await user.open(kind, { rollback: true, runId: `run-${round++}` });
    try {
      expect(filesOf(workspace.root)).toEqual(filesOf(user.root));
      perform(workspace.root, byAgent);
      const end = filesOf(workspace.root);
      const changes = await workspace.rollBack(await user.save(workspace));
      expect(contents(user.root)).toEqual(start);
      if (changes.patch_file) await applyToProject(findProject(user.root), changes.patch_file, user.env);
      expect(filesOf(user.root)).toEqual(end);
    } finally {
      await workspace.close();
    }
  });
  await fc.assert(property, {
    seed: 20270102 + KINDS.indexOf(kind),
    numRuns: Number(process.env.PROPERTY_RUNS ?? 8),
    endOnFailure: true,
  });
});
