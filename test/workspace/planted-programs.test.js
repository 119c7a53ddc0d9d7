import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyToProject } from '../../src/workspace/apply.ts';
import { findProject } from '../../src/workspace/project.ts';
import { reviewDiff } from '../../src/workspace/review-diff.ts';
import { exists, KINDS, setUp, summary, write } from './repository.js';

const HOOKS = ['post-checkout', 'post-index-change', 'reference-transaction', 'pre-commit', 'post-commit'];
const KEYS = ['core.fsmonitor', 'filter.x.clean', 'filter.x.smudge', 'diff.external', 'diff.x.textconv', 'gpg.program'];

function plant(user, root) {
  const program = join(user.base, 'hooks/program');
  for (const name of ['program', ...HOOKS]) {
    fs.writeFileSync(join(user.folder('hooks'), name), `#!/bin/sh\ntouch ${user.base}/ran\n`, { mode: 0o755 });
  }
  for (const key of KEYS) user.gitIn(root, 'config', key, program);
  user.gitIn(root, 'config', 'core.hooksPath', user.folder('hooks'));
  user.gitIn(root, 'config', 'commit.gpgSign', 'true');
}

test.each(KINDS)('%s runs no hook, filter, monitor or diff program', async (kind) => {
  const user = setUp({ '.gitattributes': '*.txt filter=x diff=x\n', 'a.txt': 'one\n' });
  const nested = user.repository('project/nested', { 'n.txt': 'one\n' });
  user.commit(user.root, {});
  plant(user, nested);
  plant(user, user.root);
  write(user.root, { 'a.txt': 'mine\n' });

  const workspace = await user.open(kind, { rollback: true, keep: true });
  plant(user, workspace.root);
  write(workspace.root, { 'a.txt': 'two\n', 'b.md': 'b\n', 'nested/n.txt': 'two\n' });
  expect(await workspace.diff(await workspace.start, await workspace.snapshot())).toContain('+two');
  const changes = await workspace.rollBack(await workspace.deliver(await user.save(workspace), 'Edit'));
  await applyToProject(findProject(user.root), changes.patch_file, user.env);
  await reviewDiff(findProject(user.root), 'main', { env: user.env, scratchDir: user.folder() });

  expect(summary(changes)).toEqual(['modified a.txt', 'added b.md', 'modified nested/n.txt']);
  expect(exists(user.base, 'ran')).toBe(false);
  user.git('status');
  expect(exists(user.base, 'ran')).toBe(true);
});
