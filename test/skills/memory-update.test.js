import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withNotes } from '../../src/catalog/memory/notes.ts';
import { machine, writeFiles } from '../support/cli.js';
import { heard } from './skill-files.js';

const FILE = '.cli-switch/memory.md';
const MEMORY = '# Memory\n\n## Commands\n\n- Build with make.\n\n## Traps\n\nNone yet.\n';
const UPDATED = MEMORY.replace('make.\n', 'make.\n- Test with make check.\n');
const proposal = (additions, outdated = []) => ({ json: { additions, outdated } });
const NOTE = { section: 'commands', note: 'Test with make check.' };
const update = (user, ...args) => user.cli(['memory', 'update', ...args, '--json']);

test('init starts a memory, and leaves an existing one alone', async () => {
  const user = await machine();
  expect((await user.cli(['memory', 'init', '--json'])).data).toEqual({ path: FILE, created: true });
  expect((await user.cli(['memory'])).stdout).toContain('## Commands');
  user.write({ [FILE]: MEMORY });

  expect((await user.cli(['memory', 'init', '--json'])).data.created).toBe(false);
  expect(user.read(FILE)).toBe(MEMORY);
});

test('unconfirmed, it prints a diff and writes nothing; the same proposal can be accepted later', async () => {
  const outdated = [{ line: 'Build with make.', reason: 'There is no Makefile.' }];
  const script = [{ shell: `echo direct > ${FILE}` }, proposal([NOTE], outdated)];
  const user = await machine({ script, files: { [FILE]: MEMORY } });
  const { code, stdout, stderr } = await user.cli(['memory', 'update'], { input: 'yes\n' });

  expect(code).toBe(0);
  expect(user.read(FILE)).toBe(MEMORY);
  expect(stdout).toContain('+- Test with make check.');
  expect(stderr).toContain('There is no Makefile.');
  execFileSync('git', ['apply', '--check'], { cwd: user.project, env: user.env, input: stdout });

  const accept = /cli-switch memory update (.*)/.exec(stderr)[1].split(' ');
  expect((await update(user, ...accept)).data.written).toBe(true);
  expect((await update(user, ...accept)).data).toMatchObject({ written: false, diff: '' });
  expect(user.read(FILE)).toBe(UPDATED);
  expect(user.relay.requests).toHaveLength(2);
});

test.each([
  ['y', `${UPDATED}Typed meanwhile.\n`],
  ['', `${MEMORY}Typed meanwhile.\n`],
])('at a terminal it asks; after "%s", what the user typed meanwhile is still there', async (answer, expected) => {
  const user = await machine({ script: [proposal([NOTE])], files: { [FILE]: MEMORY } });
  const shell = `
    answer() { until grep -qs 'y/N' "$TMPDIR/screen"; do sleep 0.05; done; echo 'Typed meanwhile.' >> ${FILE}; echo '${answer}'; }
    answer | SHELL=/bin/bash script -qefc "\${*@Q}" "$TMPDIR/screen"`;
  const { code, stdout } = await user.cli(['memory', 'update'], { shell });

  expect(code).toBe(0);
  expect(stdout).toMatch(/\+- Test with make check\..*y\/N/s);
  expect(user.read(FILE)).toBe(expected);
});

test("the agent is given the user's request and earlier runs, and can start the file", async () => {
  const user = await machine({ script: ['The parser is strict.', proposal([NOTE])] });
  const { data: earlier } = await user.run('explain parse.js');
  const { data } = await update(user, 'record the test command', '--yes');

  expect(heard(user)).toMatch(/record the test command.*The parser is strict\./s);
  expect(data).toMatchObject({ path: FILE, written: true });
  expect(user.read(FILE)).toBe('# Project memory\n\n## commands\n\n- Test with make check.\n');
  expect((await update(user, '--from', earlier.run_id)).error.message).toContain('holds no memory proposal');
  expect((await user.run('why?', ['--continue'])).data.conversation_id).toBe(earlier.run_id);
});

test('a file saved on Windows keeps its form, and a note holds only what the diff can show', async () => {
  const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const hidden = { section: '## Commands', note: '- Test with\n\u001b[8mmake\u{e0041} check.' };
  const user = await machine({ script: [proposal([hidden, NOTE])], files: { [FILE]: windows(MEMORY) } });
  await update(user, '--yes');
  expect(user.read(FILE)).toBe(windows(UPDATED));
});

test('a failed run writes nothing, and says so in the exit code', async () => {
  const user = await machine({ script: [{ status: 401 }], files: { [FILE]: MEMORY } });
  expect(await update(user, '--yes')).toMatchObject({ code: 4, data: { written: false } });
  expect(user.read(FILE)).toBe(MEMORY);
});

test.each([
  ['the file', FILE, 'elsewhere/memory.md'],
  ['its folder', '.cli-switch', 'elsewhere'],
])('nothing is read or written when %s is a link out of the project', async (_, link, target) => {
  const user = await machine({ script: ['Unused.'], files: link === FILE ? { '.cli-switch/keep': '' } : {} });
  writeFiles(user.dir, { 'elsewhere/memory.md': 'Private.' });
  symlinkSync(join(user.dir, target), join(user.project, link));

  expect((await user.cli(['memory', 'show', '--json'])).data.files).toEqual([]);
  for (const args of [['init'], ['update', '--yes']])
    expect((await user.cli(['memory', ...args, '--json'])).error.message).toContain('is a link');
  expect(readdirSync(join(user.dir, 'elsewhere'))).toEqual(['memory.md']);
  expect(readFileSync(join(user.dir, 'elsewhere/memory.md'), 'utf8')).toBe('Private.');
});

test('whatever the file and the proposal, every line stays, in its order', () => {
  const line = fc.constantFrom('# A', '## B', 'B', '---', '```', '- x', '* y', '  more', '', ' ', '中文', '$&');
  const additions = fc.array(
    fc.record({ section: fc.constantFrom('A', 'b', 'New'), note: fc.oneof(line, fc.string()) }),
  );
  fc.assert(
    fc.property(fc.array(line), fc.constantFrom('\n', '\r\n'), additions, (lines, end, notes) => {
      const after = withNotes(lines.join(end), notes).split(/\r?\n/);
      let at = 0;
      for (const kept of lines) {
        at = after.indexOf(kept, at) + 1;
        expect(at).toBeGreaterThan(0);
      }
    }),
    { numRuns: 500 },
  );
});
