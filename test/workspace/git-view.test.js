import { execFileSync, spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { contents, KINDS, setUp, summary, write } from './repository.js';

const TOKEN = 'token-of-the-checkout';
const BASE_FLAGS = ['--cap-drop', 'ALL', '--unshare-pid', '--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];
const hasBubblewrap = spawnSync('bwrap', [...BASE_FLAGS, 'true']).status === 0;
const COMMIT =
  'echo two >> a.txt; git status -s; git diff --stat >/dev/null; git add -A; git commit -qm Agent; git log -2 --format=%s';

/** Runs a script as an agent would. With `hide`, the test's folder is masked as HOME and /tmp are. */
async function inSandbox(user, workspace, script, hide = true) {
  const mounts = await workspace.gitMounts(user.folder());
  const flags = mounts.flatMap(({ source, target, writable }) =>
    source ? [writable ? '--bind' : '--ro-bind', source, target] : ['--tmpfs', target],
  );
  const own = [...(hide ? ['--tmpfs', user.base] : []), '--bind', workspace.root, workspace.root];
  const args = [...BASE_FLAGS, ...own, ...flags, '--chdir', workspace.root, 'sh', '-ec', `exec 2>&1; ${script}`];
  return execFileSync('bwrap', args, { env: { PATH: user.env.PATH, HOME: '/nonexistent' }, encoding: 'utf8' });
}

describe.runIf(hasBubblewrap)('under bubblewrap', () => {
  test.each(KINDS)("in %s the agent's git works, and the real one is neither changed nor shown", async (kind) => {
    const user = setUp();
    user.git('remote', 'add', 'origin', `https://user:${TOKEN}@example.com/a.git`);
    user.git('tag', '-am', 'First', 'v1');
    user.git('pack-refs', '--all');
    user.commit(user.root, { 'b.txt': 'b\n' });
    user.git('update-index', '--split-index');
    const workspace = await user.open(kind);
    const real = () => [contents(user.root, /^a.txt$/), contents(workspace.root, /^a.txt$/)];
    const before = real();
    expect(await inSandbox(user, workspace, `${COMMIT}; git describe --abbrev=0; git log -1 --format=%an`)).toBe(
      ' M a.txt\nAgent\nChange\nv1\nAda\n',
    );
    const pry = `git config core.fsmonitor planted; grep -rs ${TOKEN} ${user.base} || true`;
    expect(await inSandbox(user, workspace, pry, false)).toBe('');
    expect(real()).toEqual(before);
    expect(summary(await user.save(workspace))).toEqual(['modified a.txt']);
  });

  const LAYOUTS = {
    'a shallow clone': (user, cwd) => user.git('clone', '-q', '--depth=1', `file://${user.root}`, cwd),
    'a clone with alternates': (user, cwd) => user.git('clone', '-q', '--shared', user.root, cwd),
    'a linked worktree': (user, cwd) => user.git('worktree', 'add', '-q', cwd),
    'a worktree inside a bare repository': (user, cwd) => {
      user.git('clone', '-q', '--bare', user.root, join(cwd, '..'));
      user.gitIn(join(cwd, '..'), 'worktree', 'add', '-q', cwd);
    },
  };

  test.each(Object.keys(LAYOUTS))('git works in %s', async (layout) => {
    const user = setUp();
    user.commit(user.root, { 'b.txt': 'b\n' });
    const cwd = join(user.base, 'other/checkout');
    LAYOUTS[layout](user, cwd);
    user.gitIn(cwd, 'config', 'http.extraheader', `Authorization: Bearer ${TOKEN}`);
    for (const kind of ['patch_only', 'in_place']) {
      const workspace = await user.open(kind, { cwd });
      expect(await inSandbox(user, workspace, `grep -rs ${TOKEN} ${user.base} || true`, false)).toBe('');
      expect(await inSandbox(user, workspace, `${COMMIT}; git log >/dev/null`)).toBe(' M a.txt\nAgent\nChange\n');
    }
  });

  test("a nested repository cannot bring the user's other files into the view", async () => {
    const user = setUp();
    write(user.env.HOME, { key: TOKEN });
    write(user.repository('project/borrowing', {}), { '.git/objects/info/alternates': `${user.env.HOME}\n` });
    symlinkSync(join(user.env.HOME, 'key'), join(user.repository('project/linking', {}), '.git/shallow'));
    const workspace = await user.open('in_place');
    expect(await inSandbox(user, workspace, `grep -rs ${TOKEN} ${user.base} || true`)).toBe('');
  });

  test('submodules and nested repositories get views of their own', async () => {
    const user = setUp();
    const library = user.repository('library', { 'a.txt': 'one\n' });
    for (const name of ['sub', 'unfilled']) user.git('submodule', 'add', '-q', library, name);
    user.git('commit', '-qm', 'Add the library');
    user.git('submodule', 'deinit', '-q', 'unfilled');
    write(user.root, { '.git/info/exclude': 'nested\n' });
    user.repository('project/nested', { 'a.txt': 'one\n' });
    for (const name of ['sub', 'nested']) user.gitIn(join(user.root, name), 'config', 'http.extraheader', TOKEN);
    const workspace = await user.open('in_place');
    const before = contents(user.root, /a.txt$/);
    const script = `for d in sub nested; do (cd $d; ${COMMIT}); done; git status -s; mkdir unfilled/.git 2>/dev/null || true; grep -rs ${TOKEN} . || true`;
    expect(await inSandbox(user, workspace, script)).toBe(`${' M a.txt\nAgent\nChange\n'.repeat(2)} M sub\n`);
    expect(contents(user.root, /a.txt$/)).toEqual(before);
  });
});
