import { existsSync, readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markdownProse, markdownText } from '../../src/report/markdown-text.ts';
import { eventually, KEY, machine, writeFiles } from '../support/cli.js';
import { expectInert, readSarif, readXml, renderMarkdown } from './readers.js';
import { FILES, FINDINGS, finding, REVIEW, reviewOf } from './reviews.js';
import { HOSTILE, TERMINAL_CONTROL } from './runner.js';

const FORMATS = ['markdown', 'sarif', 'junit', 'codequality'];
const ALL = FORMATS.flatMap((format) => ['--report', `${format}=out/${format}`]);

const reportsOf = (user) => ({
  markdown: user.read('out/markdown'),
  sarif: readSarif(user.read('out/sarif')),
  junit: readXml(user.read('out/junit')),
  codequality: JSON.parse(user.read('out/codequality')),
});

function expectFailureInEach(user, code) {
  const { markdown, sarif, junit, codequality } = reportsOf(user);
  expect(markdown).toContain(`failed (${code})`);
  expect(sarif.invocations[0].executionSuccessful).toBe(false);
  expect(sarif.results[0]).toMatchObject({ ruleId: 'run-failed', level: 'error' });
  expect(junit.filter(({ type }) => type === code)).not.toEqual([]);
  expect(codequality[0]).toMatchObject({ severity: 'blocker', description: expect.stringContaining(code) });
}

test('a skill run gives every finding in every format, placed only where the checkout has that line', async () => {
  const user = await machine({ files: FILES, script: [reviewOf(FINDINGS)] });
  writeFiles(user.home, { 'notes.txt': 'one\n' });
  user.write({ 'parse.js': 'one\n2\nthree\n' });
  const { code, error } = await user.cli(['skill', 'run', 'review-pr', '--json', '--fail-on', 'high', ...ALL]);
  const { markdown, sarif, junit, codequality } = reportsOf(user);

  expect([code, error.code]).toEqual([1, 'REVIEW_REJECTED']);
  expect(renderMarkdown(markdown)).toContain('<strong>high</strong> <code>parse.js:3</code>: Throws on 100% of empty');
  expect(sarif.invocations[0].executionSuccessful).toBe(true);
  expect(
    sarif.results.map(({ level, locations: [{ physicalLocation: at }] }) => [
      level,
      at.artifactLocation.uri,
      at.region?.startLine,
    ]),
  ).toEqual([
    ['error', 'parse.js', 3],
    ...Array(3).fill(['warning', '.', undefined]),
    ['note', 'src/a%2C%20b%25%23%C3%A9.js', 1],
    ['note', '.', undefined],
  ]);
  expect(sarif.results[2].message.text).toBe('missing.js:1: No such file.');
  expect(junit[0]).toMatchObject({ tests: '8', failures: '8', errors: '0' });
  expect(junit.filter(({ element }) => element === 'failure')).toHaveLength(8);
  expect(codequality[0]).toMatchObject({ severity: 'critical', location: { path: 'parse.js', lines: { begin: 3 } } });
  expect(new Set(codequality.map(({ fingerprint }) => fingerprint)).size).toBe(FINDINGS.length);
});

test('a clean review gives clean reports, and the older ones are not part of what is reviewed', async () => {
  const user = await machine({ script: [reviewOf([], 'approve')] });
  user.write({ 'out/markdown': 'an older report\n', 'parse.js': 'changed\n' });
  const { code } = await user.run('review my changes', [...REVIEW, ...ALL]);
  const { markdown, sarif, junit, codequality } = reportsOf(user);

  expect(code).toBe(0);
  expect(user.relay.requests[0].text).not.toContain('an older report');
  expect(markdown).toContain('Review: approved');
  expect([sarif.results, codequality]).toEqual([[], []]);
  expect(junit[0]).toMatchObject({ tests: '2', failures: '0', errors: '0' });
});

test('failing tests show in each report, and the reports are not among the changes', async () => {
  const user = await machine({ script: [{ shell: 'echo x >> parse.js' }, 'All tests pass.'] });
  const flags = ['--verify', 'echo expected 3; exit 1', '--max-iterations', '0', ...ALL];
  const { data } = await user.run('fix parse.js', flags);

  expectFailureInEach(user, 'TESTS_FAILED');
  expect(renderMarkdown(user.read('out/markdown'))).toContain('<pre><code>expected 3');
  expect(data.changes.files.map(({ path }) => path)).toEqual(['parse.js']);
});

test.each([
  ['NO_CREDENTIALS', []],
  ['USAGE', ['--no-such-flag']],
])('a run that never starts (%s) does not pass for a clean one', async (code, flags) => {
  const user = await machine();
  expect((await user.run('review parse.js', [...flags, ...ALL])).error.code).toBe(code);
  expectFailureInEach(user, code);
});

test('an interrupted run writes its reports', async () => {
  const user = await machine({ script: [{ hang: true }] });
  const { child, done } = user.start(['run', 'review parse.js', ...ALL]);
  await eventually(() => user.relay.requests.length).toBe(1);
  child.kill('SIGTERM');

  expect((await done).code).toBe(143);
  expectFailureInEach(user, 'CANCELLED');
});

test("a model's text adds no markup, escape or secret to any report", async () => {
  const text = `${HOSTILE} ${KEY} {0}`;
  const user = await machine({ script: [reviewOf([finding('high', text, 1, text)], 'request_changes', text)] });
  await user.run('review parse.js', [...REVIEW, ...ALL]);
  const { markdown, sarif, junit } = reportsOf(user);

  expect(markdown).toContain('forged');
  expectInert(markdown);
  expect(sarif.results[0].message.text).toMatch(/\\\[forged\\\]\(javascript.*\{\{0\}\}/s);
  expect(junit.map(({ element }) => element).join(' ')).toBe(
    'testsuites testsuite testcase system-out testcase failure testcase failure',
  );
  for (const report of FORMATS.map((format) => user.read(`out/${format}`))) {
    expect(report).not.toMatch(TERMINAL_CONTROL);
    expect(report.replaceAll('\\', '')).not.toContain(KEY);
  }
});

test('no mix of Markdown syntax gets through', () => {
  const pieces = [
    ...'`*_~[]()<>!#|\\-=+:&$"\n\t ',
    '```',
    '    ',
    '1.',
    'forged',
    '@a',
    'http://a.bc',
    '<b>',
    'é',
    '\u00a0',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 24, size: 'max' }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(texts, (text) => {
      const page = `## start\n\n- item: ${markdownText(text)}\n\n### next\n\n${markdownProse(text)}\n\n## end\n`;
      expectInert(page);
      expect(renderMarkdown(page)).toMatch(/<h2>end<\/h2>\n$/);
    }),
    { numRuns: 1000, seed: 1 },
  );
});

test('a long review fits a pull request comment, worst first, and says that it was cut', async () => {
  const many = Array.from({ length: 400 }, (_, at) => finding('low', 'parse.js', 1, `${at} ${'word '.repeat(50)}`));
  const user = await machine({ script: [reviewOf([...many, finding('critical', null, null, 'The worst')])] });
  await user.run('review parse.js', [...REVIEW, '--report', 'Markdown=a.md,code-quality=b.json']);

  expect(user.read('a.md').length).toBeLessThan(65_536);
  expect(user.read('a.md')).toMatch(/The worst.*does not fit/s);
  expect(JSON.parse(user.read('b.json'))).toHaveLength(401);
});

test.each([
  [['--report', 'review.md'], 'needs FORMAT=FILE'],
  [['--report', 'sarrif=a'], 'did you mean sarif'],
  [['--report', 'sarif=parse.js/a'], 'cannot write'],
  [['--report', 'sarif=.git'], 'folder, link or device'],
  [['--report', 'sarif=a', '--report', 'junit=./a'], 'named twice'],
  [['--context', 'parse.js', '--report', 'sarif=parse.js'], 'named twice'],
])('%j is refused before anything is spent or lost', async (flags, words) => {
  const user = await machine({ script: ['unused'] });
  const { code, stderr } = await user.run('review parse.js', flags);

  expect([code, user.relay.requests]).toEqual([2, []]);
  expect(stderr).toContain(words);
  expect(user.read('parse.js')).toContain('JSON.parse');
});

test('a dry run leaves report files alone', async () => {
  const user = await machine();
  user.write({ 'out/markdown': 'older' });
  const { code, warnings } = await user.plan('review parse.js', ALL);

  expect([code, warnings.at(-1).code]).toEqual([0, 'REPORT_NOT_WRITTEN']);
  expect(readdirSync(`${user.project}/out`)).toEqual(['markdown']);
  expect(user.read('out/markdown')).toBe('older');
});

test('a report does not follow a link that the agent made', async () => {
  const script = [() => ({ shell: `rmdir out; ln -s ${user.home} out; ln -s ${user.home}/junit junit` }), 'Done.'];
  const user = await machine({ script });
  const { error } = await user.run('fix parse.js', ['--report', 'sarif=out/sarif', '--report', 'junit=junit']);

  expect(['sarif', 'junit'].filter((name) => existsSync(`${user.home}/${name}`))).toEqual([]);
  expect(error).not.toBeNull();
  expect(readXml(user.read('junit'))[0].element).toBe('testsuites');
});
