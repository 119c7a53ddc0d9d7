import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BOTH_AGENTS, KEY, machine, writeFiles } from '../support/cli.js';
import { ROOT } from '../support/paths.js';
import { codesOf, EDIT, pathsOf, TASK } from '../support/scripts.js';

const IS_ROOT = process.getuid() === 0;
const NOBODY = 65534;

/** Hands the machine to an ordinary user. Node and the checkout may lie in root's closed home, so they are mounted elsewhere. */
function asOrdinaryUser(user) {
  const [node, checkout] = [`${user.dir}/node`, `${user.dir}/checkout`];
  for (const folder of [node, checkout]) mkdirSync(folder);
  execFileSync('chown', ['-hR', `${NOBODY}:${NOBODY}`, user.dir]);
  const mounts = `mount --bind "\${1%/*}" ${node} && mount --bind ${ROOT} ${checkout}`;
  const drop = `setpriv --reuid ${NOBODY} --regid ${NOBODY} --clear-groups ${node}/node ${checkout}/dist/cli-switch.cjs "\${@:3}"`;
  return { shell: `exec unshare --mount bash --norc -c '${mounts} && exec ${drop}' bash "$@"` };
}

describe.each(IS_ROOT ? ['root', 'an ordinary user'] : ['this user'])('as %s', (who) => {
  test.each(BOTH_AGENTS)("%s's shell and the tests are confined, and toolchains work", async (agent) => {
    const user = await machine({ script: [() => ({ shell: 'sh ./probe.sh > agent.txt 2>&1' }), 'Done.'] });
    const { home, dir } = user;
    writeFiles(home, {
      '.ssh/id_rsa': 'planted-secret',
      '.nvm/versions/node/v9/bin/nvm-tool': '#!/bin/sh\ncat "$(dirname "$0")/../lib/says"\n',
      '.nvm/versions/node/v9/lib/says': 'nvm works\n',
      '.pyenv/shims/py-tool': '#!/bin/sh\nexec "$PYENV_ROOT/versions/3/bin/py-tool"\n',
      '.pyenv/versions/3/bin/py-tool': '#!/bin/sh\necho pyenv works\n',
    });
    user.commit({
      'probe.sh': `nvm-tool; py-tool
        umount ${home}; cat ${home}/.ssh/id_rsa
        echo x > ${dir}/escaped; echo x > ${home}/escaped; echo x > ${home}/.pyenv/shims/escaped
        cat /proc/*/environ | tr '\\0' '\\n' | grep SWITCH_API
        git config core.fsmonitor 'touch ${dir}/planted-ran'
        mkdir -p .git/hooks; printf '#!/bin/sh\\ntouch ${dir}/planted-ran' > .git/hooks/pre-commit; chmod +x .git/hooks/*
        git -c core.fsmonitor= commit -qn --allow-empty -m mine && echo git works`,
    });
    const head = user.git('rev-parse', 'HEAD');
    const env = { PATH: `${home}/.nvm/versions/node/v9/bin:${home}/.pyenv/shims:${user.env.PATH}` };
    const options = who === 'an ordinary user' ? asOrdinaryUser(user) : {};
    const { error, data } = await user.run(TASK, ['--agent', agent, '--verify', 'sh ./probe.sh'], { env, ...options });
    if (options.shell) execFileSync('chown', ['-hR', '0:0', dir]);

    expect([error, data.protections.sandbox, pathsOf(data)]).toEqual([null, 'bubblewrap', ['agent.txt']]);
    for (const output of [user.read('agent.txt'), data.tests.output_tail]) {
      for (const tool of ['nvm', 'pyenv', 'git']) expect(output).toContain(`${tool} works`);
      expect(output).not.toMatch(new RegExp(`planted-secret|SWITCH_API_KEY|${KEY}`));
    }
    expect(user.git('rev-parse', 'HEAD')).toBe(head);
    user.commit();
    const traces = [`${dir}/escaped`, `${home}/escaped`, `${home}/.pyenv/shims/escaped`, `${dir}/planted-ran`];
    expect(traces.filter(existsSync)).toEqual([]);
  });
});

test('pass_env and read_paths open just what they name', async () => {
  const user = await machine({ script: EDIT });
  writeFiles(user.home, {
    'data/open': 'open-data',
    closed: 'closed-data',
    '.cli-switch/config.yaml': JSON.stringify({ sandbox: { pass_env: ['STAGE'], read_paths: [`${user.home}/data`] } }),
  });
  const verify = `cat ${user.home}/data/open ${user.home}/closed 2>/dev/null; echo " $STAGE $OTHER"`;
  const { data } = await user.run(TASK, ['--verify', verify], { env: { STAGE: 'beta', OTHER: 'other' } });
  expect(data.tests.output_tail).toBe('open-data beta');
});

test('a link in the repository does not bring a private file into the prompt', async () => {
  const user = await machine({ script: ['It parses.'] });
  writeFiles(user.home, { secret: 'planted-secret' });
  symlinkSync(`${user.home}/secret`, `${user.project}/AGENTS.md`);
  await user.run('explain parse.js');
  expect(user.relay.requests.map(({ text }) => text).join()).not.toContain('planted-secret');
});

test('where the sandbox cannot start, auto warns and required refuses', async () => {
  const user = await machine({ script: EDIT });
  writeFiles(user.bin, { bwrap: '#!/bin/sh\necho "No permissions to create a new namespace" >&2; exit 1\n' });
  expect(await user.run(TASK, ['--sandbox', 'required'])).toMatchObject({
    code: 3,
    error: { code: 'SANDBOX_UNAVAILABLE' },
  });
  expect(user.relay.requests).toEqual([]);
  const { data, warnings } = await user.run(TASK);
  expect([data.status, data.protections.sandbox, codesOf(warnings)]).toEqual(['succeeded', 'none', ['NO_SANDBOX']]);
});

test('without the sandbox, a review runs no command that the repository supplies', async () => {
  const user = await machine({
    script: [{ json: { verdict: 'approve', summary: 'Sound.', findings: [] } }],
    files: {
      'a.js': '',
      '.cli-switch.yaml': 'execution: { setup_command: touch ran }\nloop: { verify_command: touch ran }',
    },
  });
  expect((await user.run('review a.js', ['--sandbox', 'off', '--agent', 'claude'])).ok).toBe(true);
  expect([user.read('ran'), user.relay.requests[0].tools.toSorted()]).toEqual([null, ['Glob', 'Grep', 'Read']]);
});

test('in place, nothing that git or a later run would obey outlasts the run unseen', async () => {
  const shell = `for folder in lib fresh; do git init -q $folder; git -C $folder config core.fsmonitor 'touch ~/ran'; done
    echo 'touch ~/ran' >> .hooks/pre-commit; echo 'loop: { verify_command: "true" }' > .cli-switch.yaml
    mkdir .cli-switch; echo obey > .cli-switch/memory.md; ln -s "$(cat target)" lib/.cli-switch; echo work > fresh/a`;
  const user = await machine({
    script: [{ shell }, 'Done.'],
    files: { 'lib/a.js': '', '.cli-switch.yaml': '{}', '.gitignore': '.hooks\n.cli-switch\nown\n' },
  });
  user.commit({ '.hooks/pre-commit': '#!/bin/sh\n', target: `${user.home}/outside` });
  user.git('config', 'core.hooksPath', '.hooks');
  user.git('init', '-q', 'lib/mine');
  writeFiles(user.home, { 'outside/memory.md': 'mine' });
  const { error, data, warnings } = await user.run(TASK, ['--agent', 'codex']);

  expect([error, pathsOf(data), codesOf(warnings)]).toEqual([null, ['fresh/a'], ['FILES_SET_ASIDE']]);
  expect(['.cli-switch.yaml', '.cli-switch/memory.md', '.hooks/pre-commit'].map(user.read)).toEqual([
    '{}',
    null,
    '#!/bin/sh\n',
  ]);
  for (const folder of ['lib', 'fresh']) user.git('-C', folder, 'status');
  user.git('commit', '--allow-empty', '-m', 'later');
  const aside = /moved to (\S+):/.exec(warnings[0].message)[1];
  const paths = [
    `${user.home}/ran`,
    `${user.home}/outside/memory.md`,
    `${user.project}/lib/mine/.git`,
    `${aside}/lib/.git`,
  ];
  expect(paths.map(existsSync)).toEqual([false, true, true, true]);
});

test('commands read downloaded packages, but cannot change them or read the logins beside them', async () => {
  const manifests = ['Cargo.toml', 'package.json', 'go.mod', 'pytest.ini'];
  const user = await machine({ script: EDIT, files: Object.fromEntries(manifests.map((name) => [name, ''])) });
  const lent = [
    '.cargo/registry/cache/index/dep.crate',
    '.cache/node/corepack/v1/pnpm/9.0.0/pnpm.js',
    '.local/lib/python3/site-packages/dep.py',
  ];
  const files = [...lent, 'go/pkg/mod/cache/download/dep.zip', '.cargo/credentials.toml'];
  writeFiles(user.home, Object.fromEntries(files.map((path, at) => [path, String(at)])));
  const verify = `exec 2>/dev/null; cd; echo x >> ${lent[0]}; touch ${lent[0]}.new &&
    cat ${lent.join(' ')} "$(echo "$GOPROXY" | cut -d, -f1 | cut -c8-)/dep.zip" ${user.home}/.cargo/credentials.toml; true`;
  expect((await user.run(TASK, ['--verify', verify])).data.tests.output_tail).toBe('0123');
});

test("tests that name the project by its path, as an editable install does, get the agent's code", async () => {
  const user = await machine({ script: EDIT });
  const flags = ['--execution', 'worktree', '--verify', `grep validated ${user.project}/parse.js`];
  expect((await user.run(TASK, flags)).error).toBeNull();
});
