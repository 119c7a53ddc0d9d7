import { execFileSync, spawnSync } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { eventually, KEY, machine } from '../support/cli.js';
import { CLI } from '../support/paths.js';

const HAS_TMUX = spawnSync('tmux', ['-V']).status === 0;
const LINES = Array.from({ length: 20 }, (_, n) => `line ${n}\n`).join('');

if (!HAS_TMUX) console.warn('chat is not tested: there is no tmux on PATH.');

/** The chat in a terminal of its own. */
async function openChat(user, ...flags) {
  const socket = `${user.tmp}/${crypto.randomUUID().slice(0, 8)}`;
  const tmux = (...args) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], {
      env: user.env,
      cwd: user.project,
      encoding: 'utf8',
    });
  const command = ['sh', '-c', '"$@"; echo "exit $?"; read _', 'sh', process.execPath, CLI, 'chat', ...flags];
  tmux('new-session', '-d', '-x', '160', '-y', '200', ...command);
  // A test's last hook runs first, so the socket is still there.
  onTestFinished(() => tmux('kill-server'));
  const screen = () => tmux('capture-pane', '-p', '-J').trimEnd();
  const shows = (pattern) => eventually(screen).toMatch(pattern);
  const press = (...keys) => tmux('send-keys', ...keys);
  const type = (text) => press('-l', text);
  /** Enters a line and returns what is printed before the next prompt. */
  async function enter(line) {
    const start = screen().length;
    type(`${line}\r`);
    await eventually(() => screen().slice(start)).toMatch(/\n(>|.*\[y\/N\]|exit \d+)$/);
    return screen().slice(start);
  }
  await shows(/\n>$/);
  return { tmux, screen, shows, press, type, enter };
}

test('chat without a terminal says what to use instead', async () => {
  const { code, stderr } = await (await machine()).cli(['chat']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('run --continue')]);
});

describe.skipIf(!HAS_TMUX)('chat, in tmux', () => {
  test('turns follow each other, across a change of agent, a new conversation and a restart', async () => {
    const user = await machine({ script: [`It parses \x1b[2JJSON with ${KEY}.`, 'It is short.'] });
    const chat = await openChat(user, '--agent', 'claude');
    const lastRequest = () => user.relay.requests.at(-1);
    expect(await chat.enter('explain parse.js')).toContain('\nIt parses JSON with [redacted].\n');
    expect(await chat.enter('/agent codx')).toContain('did you mean codex');
    await chat.enter('/agent codex');
    await chat.enter('/model gpt-mine');
    await chat.enter('why?');
    expect([lastRequest().model, lastRequest().text.includes('JSON with')]).toEqual(['gpt-mine', true]);
    expect(await chat.enter('/cost')).toMatch(/this conversation +unknown, 2200 tokens/);
    expect(await chat.enter('/tier premium')).toContain('model: auto');
    expect(await chat.enter('/status')).toMatch(/turns +2,.*agent +codex.*tier +premium/s);
    await chat.enter('/new');
    expect(await chat.enter('/status')).toMatch(/turns +0/);
    const [id] = /\d{8}-\S+/.exec(await chat.enter('/resume'));
    expect(await chat.enter(`/resume ${id}`)).toContain('after turn 2: why?');
    expect(await chat.enter('/exit')).toContain('exit 0');

    const again = await openChat(user, '--continue');
    expect(again.screen()).toContain('after turn 2: why?');
    again.press('Up', 'Up');
    await again.shows(`> /resume ${id}`);
  });

  test('Tab completes, a paste is one message, and Ctrl+D leaves', async () => {
    const user = await machine({ script: ['Fine.'] });
    const chat = await openChat(user);
    chat.type('/ti');
    await chat.shows(/> \/ti$/);
    chat.press('Tab');
    await chat.shows(/> \/tier$/);
    chat.type('p');
    await chat.shows(/> \/tier p$/);
    chat.press('Tab');
    await chat.shows(/> \/tier premium$/);
    expect(await chat.enter('')).toContain('tier: premium');
    expect(await chat.enter('/hlep')).toContain('did you mean /help');
    expect(await chat.enter('/help')).toContain('/undo');

    chat.tmux('set-buffer', 'explain this:\n/exit\n\tlast line');
    chat.tmux('paste-buffer', '-p');
    await chat.shows(/last line$/);
    await chat.enter('');
    expect(user.relay.requests.map(({ text }) => text.includes('explain this:\\n/exit\\n\\tlast line'))).toEqual([
      true,
    ]);
    chat.press('C-d');
    await chat.shows('exit 0');
  });

  test('work shows as it happens, and Ctrl+C ends only the turn', async () => {
    const user = await machine({ script: [{ shell: 'echo half > a.js' }, { hang: true }, 'Nothing more.'] });
    const chat = await openChat(user, '--agent', 'claude');
    chat.type('add a.js\r');
    await chat.shows('Bash echo half > a.js');
    await eventually(() => user.relay.requests.length).toBe(2);
    chat.type('what happened?');
    chat.press('C-c');
    await chat.shows(/interrupted\s+> what happened\?$/);
    expect(await chat.enter('')).toContain('Nothing more.');
    expect(await chat.enter('/diff')).toContain('+half');
  });

  test('closing the terminal during a turn saves its work', async () => {
    const user = await machine({ script: [{ shell: 'echo half > a.js' }, { hang: true }] });
    const chat = await openChat(user, '--agent', 'claude', '--execution', 'patch-only');
    chat.type('add a.js\r');
    await eventually(() => user.relay.requests.length).toBe(2);
    chat.tmux('respawn-pane', '-k', 'cat');
    await eventually(async () => (await user.cli(['runs', 'show', '--json'])).data?.result).toMatchObject({
      error: { code: 'CANCELLED' },
      data: { changes: { files: [{ path: 'a.js' }] } },
    });
  });

  test('a read-only turn that needs edits is run again when the user agrees', async () => {
    const user = await machine({ script: ['NEEDS_EDIT: a.js', { shell: 'echo one > a.js' }, 'Done.'] });
    const chat = await openChat(user, '--agent', 'claude');
    expect(await chat.enter('why is a.js missing?')).toContain('with edits?');
    await chat.enter('y');
    expect(user.read('a.js')).toBe('one\n');
  });

  test("/undo takes out the agent's change and keeps the user's, or does nothing", async () => {
    const user = await machine({
      files: { 'a.txt': LINES },
      script: [{ shell: "sed -i 's/line 10/agent/' a.txt; echo new > b.txt" }, 'Done.'],
    });
    const before = `mine before\n${LINES}`;
    user.write({ 'a.txt': before });
    const chat = await openChat(user, '--agent', 'claude');
    await chat.enter('change line 10 of a.txt');
    const edited = `${user.read('a.txt')}mine after\n`;
    user.write({ 'a.txt': edited, 'b.txt': 'new\nand mine\n' });

    expect(await chat.enter('/undo')).toMatch(/modified a.txt\s+added b.txt/);
    expect(await chat.enter('y')).toContain('nothing was undone');
    expect([user.read('a.txt'), user.read('b.txt')]).toEqual([edited, 'new\nand mine\n']);

    user.write({ 'b.txt': 'new\n' });
    await chat.enter('/undo');
    await chat.enter('');
    expect(user.read('a.txt')).toBe(edited);
    await chat.enter('/undo');
    const [, id] = /cli-switch apply (\S+)/.exec(await chat.enter('y'));
    expect([user.read('a.txt'), user.read('b.txt')]).toEqual([`${before}mine after\n`, null]);
    expect((await user.plan('why?', ['--continue'])).error.code).toBe('RUN_NOT_FOUND');
    await user.cli(['apply', id]);
    expect(user.read('a.txt')).toBe(edited);
  });

  test('/undo keeps a file that the user saved during the turn', async () => {
    const saveNotes = () => {
      user.write({ 'notes.md': 'mine\n' });
      return 'Done.';
    };
    const edit = { shell: "printf 'caf\\351' > z.txt; printf '\\0' > a.bin" };
    const user = await machine({ script: [edit, saveNotes] });
    const chat = await openChat(user, '--agent', 'claude');
    await chat.enter('add z.txt');
    expect(await chat.enter('/diff')).toMatch(/a\.bin\nnew file mode 100644\n\(binary\)\ndiff .*\+mine/s);
    expect(await chat.enter('/undo')).not.toContain('notes.md');
    expect(await chat.enter('y')).toMatch(/may be yours:\s+added notes.md/);
    const [, patch] = /cli-switch apply (\S+)/.exec(await chat.enter(''));
    expect(user.git('status', '--porcelain')).toBe('?? notes.md');
    await user.cli(['apply', patch]);
    expect(user.git('status', '--porcelain')).toBe('?? a.bin\n?? notes.md\n?? z.txt');
  });

  test('/undo in an isolated conversation goes back to the turn before', async () => {
    const user = await machine({
      script: ['a', 'b', 'c'].flatMap((name) => [{ shell: `echo x > ${name}.js` }, 'Ok.']),
    });
    const chat = await openChat(user, '--agent', 'claude', '--execution', 'patch-only');
    for (const line of ['add a.js', 'add b.js', '/undo', 'add c.js']) await chat.enter(line);
    expect((await chat.enter('/diff')).match(/^\+\+\+ .*/gm)).toEqual(['+++ b/a.js', '+++ b/c.js']);
    expect(user.git('status', '--porcelain')).toBe('');
  });
});
