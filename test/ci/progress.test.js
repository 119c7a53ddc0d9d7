import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, machine, writeFiles } from '../support/cli.js';
import { CLI } from '../support/paths.js';
import { TERMINAL_CONTROL } from './runner.js';

/** A reply that the model holds back until `release` is called. */
function heldReply(text) {
  let release;
  const released = new Promise((resolve) => {
    release = () => resolve(text);
  });
  return { reply: () => released, release };
}

/** Runs a task in a terminal 60 columns wide. */
function inTerminal(user, variables = '') {
  const tmux = (...args) =>
    execFileSync('tmux', ['-u', '-S', `${user.dir}/tmux`, ...args], {
      cwd: user.project,
      env: user.env,
      encoding: 'utf8',
    });
  const call = `${variables} '${process.execPath}' '${CLI}' run 'fix parse.js' --agent claude-code; echo "exit $?"; read x`;
  tmux('new-session', '-d', '-x', '60', '-y', '50', '/bin/sh', '-c', call);
  const server = Number(tmux('display-message', '-p', '#{pid}'));
  onTestFinished(() => process.kill(server));
  return { tmux, screen: () => tmux('capture-pane', '-p').trimEnd() };
}

const STATUS_LINE = /^[⠀-⣿] \d+s .*$/gm;

test('a terminal shows one status line, which leaves no trace', async () => {
  const { reply, release } = heldReply('Fixed it.');
  const shell = `echo x >> parse.js # \u001b]2;forged\u0007 ${'語'.repeat(80)}`;
  const user = await machine({ script: [{ shell: 'echo first' }, { shell }, reply] });
  const { tmux, screen } = inTerminal(user);

  await eventually(screen).toMatch(/\n[⠀-⣿] \d+s Bash echo x >> parse.js.*語.?$/);
  expect(screen().match(STATUS_LINE)).toHaveLength(1);
  release();
  await eventually(screen).toContain('exit 0');
  expect(screen()).toMatch(/write succeeded in .*\nFixed it\./);
  expect(screen()).not.toMatch(/[⠀-⣿]|語|echo first/);
  expect(tmux('display-message', '-p', '#{wrap_flag} #{pane_title}')).toMatch(/^1 (?!forged)/);
});

test('Ctrl-C clears the status line and says what happened', async () => {
  const user = await machine({ script: [{ hang: true }] });
  const { tmux, screen } = inTerminal(user, 'trap : INT;');
  await eventually(() => user.relay.requests.length).toBe(1);
  tmux('send-keys', 'C-c');

  await eventually(screen).toContain('exit 130');
  expect(screen()).toContain('error: ');
  expect(screen().match(STATUS_LINE)).toBeNull();
});

test('a CI job that has a terminal still gets plain lines', async () => {
  const user = await machine({ script: [{ shell: 'echo x >> parse.js' }, 'Fixed it.'] });
  const { screen } = inTerminal(user, 'CI=true');

  await eventually(screen).toContain('exit 0');
  expect(screen()).toContain('[step 1] Bash echo x >> parse.js\n');
});

test('a log gets plain lines, and a heartbeat while the model is silent', async () => {
  const { reply, release } = heldReply('It parses.');
  const user = await machine({ script: [reply] });
  // Makes the heartbeat's 30 s pass in 0.1 s.
  writeFiles(user.dir, {
    'clock.cjs': 'const real = setInterval; globalThis.setInterval = (f, ms) => real(f, ms === 30000 ? 100 : ms);',
  });
  const env = { CI: 'true', NODE_OPTIONS: `--require ${user.dir}/clock.cjs` };
  const { done } = user.start(['run', 'explain parse.js', '--json'], { env, shell: '"$@" 2> ../log' });
  await eventually(() => user.read('../log')).toMatch(/(\[cli-switch\] still working after .*\n){2}/);
  release();

  expect((await done).code).toBe(0);
  expect(user.read('../log')).toMatch(/^(\[(cli-switch|step 1)\] .*\n)+$/);
  expect(user.read('../log')).not.toMatch(TERMINAL_CONTROL);
});

test('--no-stream prints no progress', async () => {
  const user = await machine({ script: ['It parses.'] });
  expect(await user.run('explain parse.js', ['--no-stream'])).toMatchObject({ code: 0, stderr: '' });
});
