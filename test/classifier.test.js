import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CAPABILITY_ORDER, decide, EDITING } from '../src/routing/classifier/decision.ts';
import { classify } from '../src/routing/classify.ts';

const edits = (task) => EDITING.includes(classify(task).capability);
const banIn = (task) => classify(task).reasons.find((reason) => reason.startsWith('read-only'));

describe('capability', () => {
  test.each([
    ['add input validation to parse.js', 'write_code'],
    ['could you add a way to mute a channel?', 'write_code'],
    ['switch to the latest API version', 'write_code'],
    ['Mute button for calls\n\nIt would be nice to have an option to mute from the tray.', 'write_code'],
    ['run the specs and repair whatever fails', 'fix_error'],
    ['The invoice total is wrong when a coupon is applied', 'fix_error'],
    ['Review tab is blank after a reload', 'fix_error'],
    ['TypeError: cart.items is not iterable\n    at total (cart.js:4:20)', 'fix_error'],
    ['extract the price calculation into a helper', 'refactor'],
    ['write tests for the documentation generator', 'write_tests'],
    ['document the test helpers', 'write_docs'],
    ['review the new specs for bugs', 'review_code'],
    ['do a security review of the session code', 'review_code'],
    ['I added a cache to the cart. Thoughts?', 'review_code'],
    ['カートを修正したので再レビューお願いします', 'review_code'],
    ['what does the fix in cart.js do?', 'explain'],
    ['investigate why the importer is slow', 'analyze'],
    ['run the cart tests and report the result', 'run_tests'],
    ['修复购物车的崩溃问题', 'fix_error'],
    ['给购物车写单元测试', 'write_tests'],
    ['解释一下购物车的逻辑', 'explain'],
    ['カートの処理をレビューしてください', 'review_code'],
    ['カートに割引機能を追加して', 'write_code'],
    ['장바구니 코드를 리팩토링해줘', 'refactor'],
    ['장바구니 테스트를 실행해줘', 'run_tests'],
    ['Corrige el error del carrito', 'fix_error'],
    ['Напиши тесты для корзины', 'write_tests'],
  ])('%j is %s', (task, capability) => {
    expect(classify(task).capability).toBe(capability);
  });

  test('access is settled before the capability', () => {
    const odds = { write_code: 0.3, fix_error: 0.3, explain: 0.4 };
    const scores = CAPABILITY_ORDER.map((name) => Math.log(odds[name] ?? 1e-9));
    expect(decide(scores).capability).toBe('write_code');
  });

  test.each(['', ' \n', '...', '🙂'])('%j asks for nothing and gets no write access', (task) => {
    expect(edits(task)).toBe(false);
    expect(classify(task).confidence).toBeLessThan(0.5);
  });
});

describe('pasted material', () => {
  test.each([
    ['a fence', '```\n// fix the bug, add tests and refactor\n```'],
    ['a diff', 'diff --git a/a b/a\n@@ -1 +1 @@\n-fix the bug\n+add tests and refactor'],
    ['a log', '2025-01-01 10:00:00 fix failed, rewrite the cache\n'.repeat(200)],
    ['a template comment', '<!--\nFix the title and add tests\n-->'],
  ])('%s does not outvote the request, before or after it', (_, material) => {
    expect(classify(`Explain this.\n${material}`).capability).toBe('explain');
    expect(classify(`${material}\nExplain this.`).capability).toBe('explain');
  });

  test('a ban inside a fence is not an instruction', () => {
    expect(edits('Fix the crash in this file\n```\nDo not change anything.\n```')).toBe(true);
  });

  test('a request that ends like a line of code is still read', () => {
    expect(classify('explain what this does: reset();').capability).toBe('explain');
  });
});

describe('bans', () => {
  test.each([
    'Fix the login bug. Do not change anything.',
    'Clean up the parser, but don’t modify any files',
    'Read-only: refactor the cache',
    'This is a read-only task. Improve the cache.',
    'Sort out the crash without changing anything',
    'Improve the cache. Do not create, edit or delete any files.',
    'Improve the cache and make no changes to the repository',
    "The export crashes. Don't fix it, tell me why.",
    "The export crashes. Don't touch the code.",
    '优化这个函数，不要修改任何文件',
    '登录会崩溃，先不要修改代码',
    '登录会崩溃，别急着改',
    'バグを直す方法は？何も変更しないでください',
    '로그인 버그가 있어. 아무것도 수정하지 마',
    'Arregla el error, pero no cambies nada.',
  ])('%j is read-only', (task) => {
    expect(edits(task)).toBe(false);
    expect(banIn(task)).toBeDefined();
  });

  test('a ban counts in the middle of a long task', () => {
    const filler = 'The cache holds sessions. '.repeat(500);
    expect(edits(`Fix the cache. ${filler}Do not change anything. ${filler}`)).toBe(false);
  });

  test.each([
    "fix it but don't change the tests",
    'Fix the leak. Do not change the public API.',
    "Rename the class and don't change anything else",
    'Fix the build. Do not modify any files in vendor/',
    "Fix the typo. Don't change anything, except the title.",
    'Refactor the cache without changing behaviour',
    "Add tests for the cache. Don't touch the source code.",
    'Add docstrings, no code changes',
    "Update the docs. If they are current, don't change anything.",
    'Make the email field read-only',
    'Add a read-only mode',
    'Add a flag that prints the plan without changing anything',
    "Fix the theme switch: the buttons don't change anything.",
    'Fix the save button. I click it and get this: no changes.',
    '修复这个错误，不要修改测试',
    'バグを直して。テストは変更しないで',
    '버그를 고쳐줘. 테스트는 수정하지 마',
  ])('%j still edits', (task) => {
    expect(edits(task)).toBe(true);
    expect(banIn(task)).toBeUndefined();
  });
});

test.each([
  ['fix the typo in the migration guide', 'easy'],
  ['rename total to subtotal', 'easy'],
  ['修正错别字', 'easy'],
  ['add pagination to the orders page', 'medium'],
  ['fix the race condition in the job queue', 'hard'],
  ['migrate the billing service to Postgres', 'hard'],
  ['audit the upload handler for security problems', 'hard'],
  ['重新设计系统架构', 'hard'],
])('%j is %s', (task, difficulty) => {
  expect(classify(task).difficulty).toBe(difficulty);
});

test('reasons quote the deciding word and the ban', () => {
  const { reasons } = classify('Review the cache. Do not change anything.');
  expect(reasons[0]).toMatch(/^suggested by .*"review"/);
  expect(reasons).toContain('read-only: the task says "do not change anything"');
});

test('a vague task gets less confidence than a plain one', () => {
  expect(classify('the cache thing').confidence).toBeLessThan(0.7);
  expect(classify('write unit tests for the cache').confidence).toBeGreaterThan(0.9);
});

test('any text gets a valid answer, and the same one each time', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), (task) => {
      const result = classify(task);
      expect(CAPABILITY_ORDER).toContain(result.capability);
      expect(result.confidence).toBeGreaterThan(0);
      expect(result.confidence).toBeLessThan(1);
      expect(classify(task)).toEqual(result);
    }),
  );
});

test.each(['a', ' ', '\n', 'a.', '`', '"', '- ', 'at x\n', "don't fix, ", 'no ', '不要修改，', '수정 ', '```\n'])(
  'a megabyte of %j after the request is classified, with short reasons',
  (unit) => {
    const { capability, reasons } = classify(`Explain the cache.\n${unit.repeat(2 ** 20 / unit.length)}`);
    expect(CAPABILITY_ORDER).toContain(capability);
    expect(reasons.join().length).toBeLessThan(500);
  },
);

describe('scripts', () => {
  const run = (script, ...args) => execFileSync(process.execPath, [`scripts/${script}`, ...args], { encoding: 'utf8' });

  function scratchFile(name) {
    const directory = mkdtempSync(join(tmpdir(), 'classifier-'));
    onTestFinished(() => rmSync(directory, { recursive: true }));
    return join(directory, name);
  }

  test('the committed model is what training gives', () => {
    const file = scratchFile('model.json');
    run('train-classifier.js', file);
    const isCurrent = readFileSync(file).equals(readFileSync('registry/classifier/model.json'));
    expect(isCurrent, 'run: node scripts/train-classifier.js').toBe(true);
  });

  test('measuring accepts a label or one of its alternatives', () => {
    const file = scratchFile('tasks.jsonl');
    const rows = [
      { task: 'explain the cache', capability: 'analyze', also: ['explain'] },
      { task: 'fix the crash', capability: 'refactor' },
    ];
    writeFileSync(file, rows.map((row) => JSON.stringify(row)).join('\n'));
    expect(run('measure-classifier.js', file)).toMatch(/2 tasks: capability 50.0%, edit or read-only 100.0%/);
  });
});
