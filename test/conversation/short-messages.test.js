import { expect, test } from 'vitest';
import { classifyFollowUp } from '../../src/routing/follow-up.ts';
import { recapTurns } from '../../src/steps/recap.ts';

test.each([
  ['now do the same for b.js', 'write_tests', 'write_tests'],
  ['now do the same for b.js', 'explain', 'explain'],
  ['Same for b.js', 'review_code', 'review_code'],
  ['do the same in b.js but keep the comments', 'refactor', 'refactor'],
  ['do the same for b.js and fix the bugs', 'review_code', 'fix_error'],
  ['and b.js?', 'refactor', 'refactor'],
  ['b.js too', 'explain', 'explain'],
  ['keep going', 'analyze', 'analyze'],
  ['try again', 'run_tests', 'run_tests'],
  ['more detail', 'explain', 'explain'],
  ['more detail', 'review_code', 'explain'],
  ['make it shorter', 'explain', 'explain'],
  ['yes', 'explain', 'explain'],
  ['yes, do it', 'analyze', 'write_code'],
  ['OK, go ahead please.', 'review_code', 'fix_error'],
  ['go ahead and explain it', 'write_code', 'explain'],
  ['fix them', 'review_code', 'fix_error'],
  ['it still fails', 'explain', 'fix_error'],
  ['why did you do that?', 'write_code', 'explain'],
  ['no, leave it', 'write_code', 'explain'],
  ['thanks', 'write_code', 'explain'],
])('%j after %s is %s', (message, capability, expected) => {
  expect(classifyFollowUp(message, { capability, difficulty: 'medium' }).capability).toBe(expected);
});

test('a repeat is as hard as the turn before, and a ban on edits outranks it', () => {
  const before = { capability: 'refactor', difficulty: 'hard' };
  expect(classifyFollowUp('same for b.js', before).difficulty).toBe('hard');
  expect(classifyFollowUp("same for b.js, but don't change anything", before).capability).toMatch(
    /explain|analyze|review_code/,
  );
});

test('a recap has recent turns whole, and the paths, commands and errors of older ones', () => {
  const answer = (n) =>
    `I looked. Chatter ${n}. See src/a${n}.ts for it.\n\`\`\`sh\nmake check${n}\n\`\`\`\nTypeError: x${n} is null`;
  const recap = recapTurns(
    [1, 2, 3, 4].map((n) => ({ request: `step ${n}`, answer: answer(n) })),
    0,
  );
  for (const n of [2, 3, 4]) expect(recap).toContain(answer(n));
  expect(recap).toContain('See src/a1.ts for it.\nmake check1\nTypeError: x1 is null');
  expect(recap).not.toContain('Chatter 1');
});

test('a recap of a huge conversation fits a prompt, and says what it leaves out', () => {
  const turns = Array(50).fill({ request: 'see a/b.js\n'.repeat(100_000), answer: 'ok' });
  const recap = recapTurns(turns, 0);
  expect(recap.length).toBeLessThan(300_000);
  expect(recap).toMatch(/Turns up to \d+ are left out/);
});
