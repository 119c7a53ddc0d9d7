import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectValid, KEY, machine, writeFiles } from '../support/cli.js';
import { expectInert } from './readers.js';
import { FILES, FINDINGS, finding, REVIEW, reviewOf } from './reviews.js';
import { commandsIn, HOSTILE, runnerStep, TERMINAL_CONTROL } from './runner.js';

const OUTPUTS = ['status', 'answer', 'output', 'verdict', 'error-code', 'patch-file', 'result-file'];
const names = (log) => commandsIn(log).map(({ name }) => name);

async function onGitHub(options, args) {
  const user = await machine(options);
  writeFiles(user.home, { 'notes.txt': 'one\n' });
  const step = runnerStep(user);
  const result = await user.cli(['run', ...args], { env: step.env });
  return { ...result, outputs: step.outputs(), summary: step.summary() };
}

test('a review is annotated, summarised and put in the outputs, while stdout stays one document', async () => {
  const { stdout, stderr, outputs, summary } = await onGitHub({ files: FILES, script: [reviewOf(FINDINGS)] }, [
    ...['review parse.js', '--json', '--cwd', 'src', ...REVIEW],
  ]);

  expect(commandsIn(stderr)).toEqual([
    { name: 'group', text: expect.stringContaining('[step 1] review: claude-code') },
    { name: 'endgroup', text: '' },
    { name: 'error', file: 'parse.js', line: '3', title: 'cli-switch (high)', text: 'Throws on 100% of\nempty input.' },
    { name: 'notice', file: 'src/a, b%#é.js', line: '1', title: 'cli-switch (low)', text: 'An odd name.' },
  ]);
  expect(summary).toMatch(/changes requested.*missing\.js:1/s);
  expect(outputs).toMatchObject({ status: 'succeeded', verdict: 'request_changes', 'error-code': '' });
  expect(JSON.parse(readFileSync(outputs['result-file'], 'utf8'))).toEqual(JSON.parse(stdout));
});

test('a finding on a file whose patch was not applied is not annotated', async () => {
  const script = [
    { shell: 'echo x > parse.js' },
    'Done.',
    reviewOf([finding('low', 'parse.js', 1, 'Terse.')], 'approve'),
  ];
  const flags = ['--agent', 'claude-code', '--reviewer', 'claude-code', '--execution', 'write-review,patch-only'];
  const { stderr, outputs, summary } = await onGitHub({ script }, ['fix parse.js', ...flags]);

  expect(names(stderr)).toEqual(['group', 'endgroup', 'group', 'endgroup']);
  expect(summary).toContain('Terse');
  expect(readFileSync(outputs['patch-file'], 'utf8')).toContain('+x');
});

test('a failed run never has the verdict approve', async () => {
  const script = [reviewOf([finding('high', null, null, 'Bad.')], 'approve')];
  const { outputs } = await onGitHub({ script }, ['review parse.js', '--fail-on', 'high', ...REVIEW]);
  expect(outputs).toMatchObject({ status: 'failed', 'error-code': 'REVIEW_REJECTED', verdict: '' });
});

test('a rejected patch is not offered to later steps', async () => {
  const { outputs } = await onGitHub({ script: [{ shell: `echo ${KEY} > key.txt` }, 'Done.'] }, ['fix parse.js']);
  expect(outputs).toMatchObject({ 'error-code': 'PATCH_REJECTED', 'patch-file': '' });
});

test('a wrong call sets the outputs too, and its words issue no command', async () => {
  const { code, stderr, outputs, summary } = await onGitHub({}, ['fix it', '--tier', HOSTILE.replace('\0', '')]);

  expect([code, names(stderr)]).toEqual([2, ['error']]);
  expect(outputs).toMatchObject({ status: 'failed', 'error-code': 'USAGE', answer: '' });
  expectValid('result', JSON.parse(readFileSync(outputs['result-file'], 'utf8')));
  expectInert(summary);
});

test.each([[[]], [['--json']]])(
  'no text from a task, model, file name or test issues a command (%j)',
  async (flags) => {
    const script = [{ shell: "touch '##[error]forged' $'x\\n::error::forged'" }, `${HOSTILE} ${KEY}`];
    const { stdout, stderr, outputs, summary, data } = await onGitHub({ files: { 'hostile.txt': HOSTILE }, script }, [
      `fix this\n${HOSTILE.replace('\0', '')}`,
      ...['--capability', 'fix_error', '--verify', 'cat hostile.txt; exit 1', '--max-iterations', '0', ...flags],
    ]);

    expect(names(HOSTILE)).toEqual(expect.arrayContaining(['error', 'set-output', 'ADD-MASK', 'stop-commands']));
    expect(names(stdout)).toEqual([]);
    expect(names(stderr)).toEqual(['group', 'endgroup', 'group', 'endgroup', 'error']);
    expect(Object.keys(outputs)).toEqual(OUTPUTS);
    expect(outputs).toMatchObject({ status: 'failed', verdict: '', 'error-code': 'TESTS_FAILED' });
    expect(names(outputs.answer)).toEqual([]);
    expectInert(summary);
    for (const text of [stdout, stderr, summary, outputs.answer]) {
      expect(text).toContain('forged');
      expect(text).not.toMatch(TERMINAL_CONTROL);
      expect(text).not.toContain(KEY);
    }
    if (flags.length > 0) expect(data.answer).toContain(HOSTILE);
  },
);

test('structured output and events stay exact JSON, and issue no command', async () => {
  const value = { text: HOSTILE };
  const user = await machine({ files: { 'schema.json': '{"type":"object"}' }, script: [{ json: value }] });
  const step = runnerStep(user);
  const flags = ['--output-schema', 'schema.json', '--events', 'events.jsonl'];
  const { stdout } = await user.cli(['run', 'explain schema.json', ...flags], { env: step.env });

  expect([JSON.parse(stdout), JSON.parse(step.outputs().output)]).toEqual([value, value]);
  expect(user.read('events.jsonl')).toContain('forged');
  expect(names(`${stdout}\n${step.outputs().output}\n${user.read('events.jsonl')}`)).toEqual([]);
});

test("in a container that hides the runner's variables, commands are still defused, and code is left alone", async () => {
  const code = '::std::move(x);\n::first-line { }\necho "${name##[a-z]}"';
  const user = await machine({ script: [`${code}\n${HOSTILE}`] });
  const { stdout, stderr } = await user.cli(['run', 'explain parse.js']);

  expect(names(`${stdout}\n${stderr}`)).toEqual([]);
  expect(stdout).toContain(code);
  expect(stderr).toContain('for the exact text');
});

test('an answer redirected to a file keeps its workflow commands', async () => {
  const answer = '::error::Broken\necho "##[group]Build"\n';
  const user = await machine({ script: [answer] });
  await user.cli(['run', 'explain parse.js'], { shell: '"$@" > ../answer' });
  expect(user.read('../answer')).toBe(answer);
});

test('a long answer fits an environment variable, and the result file has all of it', async () => {
  const answer = '語'.repeat(50_000);
  const { outputs } = await onGitHub({ script: [answer] }, ['explain parse.js']);

  expect(Buffer.byteLength(outputs.answer)).toBeLessThan(128 * 1024);
  expect(outputs.answer).toMatch(/see result-file\)$/);
  expect(JSON.parse(readFileSync(outputs['result-file'], 'utf8')).data.answer).toBe(answer);
});

test('runner files that cannot be written give a warning, and the result survives', async () => {
  const user = await machine({ script: ['It parses.'] });
  const env = { ...runnerStep(user).env, GITHUB_OUTPUT: `${user.dir}/gone/output` };
  const { code, warnings } = await user.run('explain parse.js', [], { env });
  expect([code, warnings.at(-1).code]).toEqual([0, 'REPORT_NOT_WRITTEN']);
});
