import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { machine } from '../support/cli.js';
import { byProtocol } from '../support/relay.js';
import { APPROVE, codesOf, EDIT, finding, pathsOf, reject, stepsOf, TASK } from '../support/scripts.js';

const writes = (file) => [{ shell: `echo made-${file} > ${file}` }, `Wrote ${file}.`];

describe('handoff', () => {
  test("each agent continues from the previous one's answer and changes", async () => {
    const user = await machine({
      script: byProtocol({ responses: writes('a'), messages: [{ shell: 'cp a b' }, 'Copied.'] }),
    });
    const { data } = await user.run(TASK, ['--mode', 'handoff', '--agents', 'codex,claude']);
    expect([stepsOf(data), pathsOf(data)]).toEqual([
      ['write:codex:succeeded', 'write:claude-code:succeeded'],
      ['a', 'b'],
    ]);
    expect(user.relay.requests[2].text).toMatch(/Wrote a\..*\+made-a/);
  });

  test('without --agents, a read-only premium planner leads a cheaper writer', async () => {
    const user = await machine({ script: [{ shell: 'touch by-planner' }, 'The plan: be careful.', ...EDIT] });
    const { data } = await user.run(TASK, ['--mode', 'handoff']);
    expect(data.steps.map(({ role, tier }) => [role, tier === 'premium'])).toEqual([
      ['plan', true],
      ['write', false],
    ]);
    expect(pathsOf(data)).toEqual(['parse.js']);
    expect(user.relay.requests[2].text).toContain('The plan: be careful.');
  });
});

describe('orchestrator', () => {
  const flags = ['--mode', 'orchestrator', '--agents', 'claude,codex', '--max-iterations', '0'];
  const competition = (judge) => {
    const write = byProtocol({ messages: writes('a'), responses: writes('b') });
    return (request, requests) =>
      request.text.includes('Material: the change') ? judge(request) : write(request, requests);
  };

  test("the tests pick the winner; only its patch is applied, and the other's is kept", async () => {
    const user = await machine({ script: competition(() => APPROVE) });
    const { data } = await user.run(TASK, [...flags, '--verify', 'test -e b -a ! -e a']);
    expect([pathsOf(data), data.changes.delivery, user.read('a'), data.answer]).toEqual([
      ['b'],
      'applied',
      null,
      'Wrote b.',
    ]);
    expect(data.candidates).toMatchObject([{ chosen: false, error: { code: 'TESTS_FAILED' } }, { chosen: true }]);
    expect(readFileSync(data.candidates[0].changes.patch_file, 'utf8')).toContain('made-a');
  });

  test('a reviewer picks among those that pass', async () => {
    const user = await machine({ script: competition(({ text }) => (text.includes('+made-a') ? reject() : APPROVE)) });
    const { data } = await user.run(TASK, [...flags, '--execution', 'worktree']);
    expect([user.git('show', `${data.changes.branch}:b`), data.review.verdict]).toEqual(['made-b', 'approve']);
    expect(data.candidates[0].review.verdict).toBe('request_changes');
  });

  test('when all fail, nothing is delivered', async () => {
    const user = await machine({ script: competition(() => APPROVE) });
    const { error, data, warnings } = await user.run(TASK, [...flags, '--verify', 'false']);
    expect([error.code, user.git('status', '--porcelain')]).toEqual(['TESTS_FAILED', '']);
    expect(data.candidates.map(pathsOf)).toEqual([['a'], ['b']]);
    expect(warnings.at(-1).message).toContain(data.candidates[1].changes.patch_file);
  });

  test('without tests, the only change is still reviewed', async () => {
    const write = byProtocol({ messages: ['Nothing is needed.'], responses: writes('b') });
    const user = await machine({
      script: (request, requests) =>
        request.text.includes('Material: the change') ? reject() : write(request, requests),
    });
    const { error } = await user.run(TASK, flags);
    expect([error?.code, user.read('b')]).toEqual(['REVIEW_REJECTED', null]);
  });

  test.each([
    [APPROVE, ['a']],
    [reject(), []],
  ])("the user's edits meanwhile are neither reported nor rolled back (%#)", async (verdict, paths) => {
    const user = await machine({
      script: competition(() => {
        user.write({ 'parse.js': 'mine', 'new.js': 'mine' });
        return verdict;
      }),
    });
    const { data } = await user.run(TASK, [...flags, '--rollback']);
    expect([pathsOf(data), user.read('parse.js'), user.read('new.js')]).toEqual([paths, 'mine', 'mine']);
  });

  test("a question gets every member's answer, and one made from them", async () => {
    const user = await machine({
      script: ({ text, protocol }) => (text.includes('by-responses') ? 'Joined.' : `by-${protocol}`),
    });
    const { data } = await user.run('explain parse.js', ['--mode', 'orchestrator', '--agents', 'claude,codex']);
    expect([data.answer, data.candidates.map(({ answer }) => answer)]).toEqual([
      'Joined.',
      ['by-messages', 'by-responses'],
    ]);
  });
});

describe('several reviewers', () => {
  const panel =
    (replies) =>
    ({ text }) =>
      replies[/look hardest at (\w+)/.exec(text)[1]];
  const review = (user, ...flags) => user.run('review parse.js', ['--reviewers', '3', ...flags]);

  test('findings are merged, with how many agreed', async () => {
    const other = finding({ severity: 'low', file: 'b.js', message: 'Unused name.' });
    const user = await machine({
      script: panel({ correctness: reject(), security: reject(finding(), other), tests: APPROVE }),
    });
    const { data } = await review(user, '--consensus', 'majority');
    expect(data.review).toMatchObject({
      verdict: 'request_changes',
      reviewers: 3,
      findings: [{ agreed: 2 }, { agreed: 1 }],
    });
  });

  test.each([
    ['all', 'request_changes'],
    ['majority', 'approve'],
  ])('a member that fails does not approve: --consensus %s gives %s', async (consensus, verdict) => {
    const user = await machine({ script: panel({ correctness: APPROVE, security: { status: 401 }, tests: APPROVE }) });
    const { data, warnings } = await review(user, '--consensus', consensus);
    expect([data.review.verdict, data.review.reviewers, codesOf(warnings)]).toEqual([verdict, 2, ['MEMBER_FAILED']]);
  });
});
