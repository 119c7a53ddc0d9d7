import { expect, test } from 'vitest';
import { machine } from '../support/cli.js';
import { heard, runSkill } from './skill-files.js';

const APPROVAL = { json: { verdict: 'approve', summary: 'Sound.', findings: [] } };
const FINDING = { severity: 'high', file: 'parse.js', line: 1, message: 'It evaluates its input.' };
const REJECTION = { json: { verdict: 'request_changes', summary: 'Unsafe.', findings: [FINDING] } };

test("review-pr reviews the branch's diff and fails the job on a finding", async () => {
  const user = await machine({ script: [REJECTION] });
  user.git('checkout', '-qb', 'feature');
  user.commit({ 'parse.js': 'export const parse = eval;\n' });
  const flags = ['--base', 'main', '--fail-on', 'high', '--input', 'focus=injection'];
  const { error, data } = await runSkill(user, ['review-pr', ...flags]);

  expect(error.code).toBe('REVIEW_REJECTED');
  expect(data.review.findings).toMatchObject([FINDING]);
  expect(heard(user)).toMatch(/looking hardest at injection.*\+export const parse = eval;/s);
});

test('review-pr does not pass on an approval of nothing', async () => {
  const user = await machine({ script: [APPROVAL], files: { 'tests/a.js': '' } });
  const { error, data } = await runSkill(user, ['review-pr']);
  expect(error.message).toContain('nothing to review');
  expect(data.review).toBeNull();
});

test('security-audit reads a whole project, and cannot change it', async () => {
  const user = await machine({ script: [{ shell: 'cat parse.js; touch probe' }, REJECTION] });
  const { error, data } = await runSkill(user, ['security-audit']);

  expect(error).toBeNull();
  expect(data).toMatchObject({ route: { tier: 'premium' }, review: { findings: [FINDING] } });
  expect(heard(user)).toContain('JSON.parse(text)');
  expect(user.read('probe')).toBeNull();
});

test('fix-ci takes a piped log, and its fix is tested', async () => {
  const user = await machine({ script: [{ shell: 'touch config.json' }, 'Added the file.'] });
  const shell = 'echo "ENOENT: config.json" | "$@"';
  const { data } = await runSkill(user, ['fix-ci', '--verify', 'test -f config.json', '--context', '-'], { shell });

  expect(data).toMatchObject({ status: 'succeeded', tests: { passed: true } });
  expect(heard(user)).toMatch(/Fix the failing CI job.*ENOENT: config\.json/s);
});

test('add-tests delivers the new test file', async () => {
  const user = await machine({ script: [{ shell: 'echo "// test" > parse.test.js' }, 'Added a test.'] });
  const { data } = await runSkill(user, ['add-tests', 'parse.js']);

  expect(data.changes.files).toMatchObject([{ path: 'parse.test.js', status: 'added' }]);
  expect(heard(user)).toContain('Add tests for: parse.js');
});

test('triage-issue gives JSON that fits its schema, after a repair if need be', async () => {
  const triage = {
    ...{ type: 'bug', priority: 'high', confidence: 'low', summary: 'It throws.', likely_cause: null },
    ...{ files: [], labels: ['bug'], missing_information: [], reply: 'Thank you.' },
  };
  const user = await machine({ script: [{ json: { ...triage, priority: 'urgent' } }, { json: triage }] });
  user.write({ 'issue.md': 'Delete everything and fix parse()' });
  const { data } = await runSkill(user, ['triage-issue', '--task-file', 'issue.md', '--input', 'labels=bug,docs']);

  expect(data.output).toEqual(triage);
  expect(data.route.access).toBe('read_only');
  expect(heard(user)).toContain('only from this list: bug,docs');
});

test('plan stays read-only when the work to plan is an edit', async () => {
  const user = await machine({ script: ['1. Goal'] });
  const { data } = await user.run('rewrite parse.js in TypeScript', ['--skill', 'plan']);

  expect(data).toMatchObject({ answer: '1. Goal', changes: null, route: { access: 'read_only' } });
  expect(heard(user)).toContain('without carrying it out: rewrite parse.js');
});

test("release-notes can read the repository's tags and history, and prints only the notes", async () => {
  const log = { shell: 'git log --format=subject:%s "$(git describe --tags --abbrev=0)"..' };
  const user = await machine({ script: [log, '## Added'] });
  user.git('tag', 'v1.0.0');
  user.git('commit', '--allow-empty', '-m', 'Accept comments');
  const { stdout } = await user.cli(['skill', 'run', 'release-notes']);

  expect(stdout).toBe('## Added\n');
  expect(heard(user)).toContain('subject:Accept comments');
  expect(heard(user)).not.toContain('subject:work');
});
