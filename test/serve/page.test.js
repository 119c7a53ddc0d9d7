import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { FIXTURE } from '../history/stored-runs.js';
import { eventually, KEY, machine, writeFiles } from '../support/cli.js';
import { serve } from './server.js';

const CHROMIUM = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find(existsSync);
const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
const MARKUP = '<img src=x onerror=alert(1)>';

if (!CHROMIUM) console.warn('The page is not tested: there is no chromium on PATH.');

/** Stores the fixture's run as the given minute's, after `change(data, run)`. */
function store(user, minute, change, patch) {
  const run = JSON.parse(FIXTURE);
  run.created_at = new Date(Date.UTC(2027, 0, 1, 0, minute)).toISOString();
  run.result.data.steps[0].started_at = run.created_at;
  change(run.result.data, run);
  const id = `${run.created_at.replace(/[-:Z]/g, '').replace(/[T.]/g, '-')}abcdefg`;
  writeFiles(`${user.home}/.cli-switch/runs/${id}`, {
    'run.json': JSON.stringify(run),
    ...(patch && { 'changes.patch': patch }),
  });
  return id;
}

const changing = (path, additions) => ({
  delivery: 'patch',
  files: [{ path, status: 'added', additions, deletions: 0 }],
});
const patchAdding = (path, lines) =>
  `diff --git a/${path} b/${path}\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${lines.length} @@\n+${lines.join('\n+')}\n`;

describe.skipIf(!CHROMIUM)('the page, in Chromium', () => {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM, args: OFFLINE });
  });
  afterAll(() => browser?.close());

  async function open(user, options, hash = '') {
    const server = await serve(user);
    const page = await browser.newPage(options);
    const [complaints, origins] = [[], new Set()];
    page.on('console', (message) => complaints.push(message.text())).on('pageerror', (error) => complaints.push(error));
    page.on('request', (request) => origins.add(new URL(request.url()).origin));
    onTestFinished(() => page.close());
    await page.goto(server.page + hash);
    const texts = (selector) => page.locator(selector).allTextContents();
    return { page, server, complaints, origins, texts };
  }

  test("shows a real run's route, steps, findings and diff, with the model's words as text", async () => {
    const findings = [{ severity: 'low', file: 'parse.js', line: 2, message: MARKUP }];
    const user = await machine({
      script: [
        { shell: `echo '${MARKUP}' >> parse.js; echo new > 'é <b>.js'` },
        `Done ${MARKUP} in \`${MARKUP}\`:\n\`\`\`html\n${MARKUP}\n\`\`\``,
        { json: { verdict: 'approve', summary: MARKUP, findings } },
      ],
    });
    await user.run(`add validation ${MARKUP}`, ['--agent', 'claude', '--reviewer', 'codex', '--verify', 'true']);
    const { page, server, complaints, origins, texts } = await open(user, { viewport: { width: 360, height: 700 } });
    const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

    await page.locator('.column').first().waitFor();
    expect(await page.locator('.column').last().getAttribute('aria-label')).toMatch(
      /claude-code \$0\.\d+, codex \$0\.\d+/,
    );
    expect(await overflow()).toBe(0);
    await page.locator('.run').click();
    await eventually(() => texts('.line.added code')).toEqual([`+${MARKUP}`, '+new']);
    expect(await texts('.file summary code')).toEqual(['parse.js', 'é <b>.js']);
    expect(await texts('h1')).toEqual([`add validation ${MARKUP}`]);
    expect(await texts('.prose code, .prose .output')).toEqual([MARKUP, MARKUP]);
    expect(await texts('.step strong')).toEqual(['write', 'test', 'review']);
    expect(await texts('.finding')).toEqual([`lowparse.js:2${MARKUP}`]);
    expect((await texts('dd')).join()).toContain('write_test_fix + write_review');
    const starts = await page.locator('.track i').evaluateAll((bars) => bars.map((bar) => bar.offsetLeft));
    expect(starts[2]).toBeGreaterThan(starts[0]);
    expect(await page.locator('img, b').count()).toBe(0);
    expect(await overflow()).toBe(0);
    expect([complaints, [...origins]]).toEqual([[], [server.origin]]);

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).not.toBe(light);
    await expect(page.evaluate(() => document.body.insertAdjacentHTML('beforeend', '<p>'))).rejects.toThrow(
      'TrustedHTML',
    );
  });

  test('pages and searches 10,000 runs, and draws a 5 MB diff in portions', async () => {
    const user = await machine();
    for (let n = 1; n < 10_000; n++) store(user, n * 10, (_, run) => Object.assign(run, { task: `task ${n}` }));
    const lines = Array.from({ length: 100_000 }, (_, n) => `line ${n} `.padEnd(52, 'x'));
    const change = (data, run) => {
      run.task = 'the needle';
      data.changes = changing('big.txt', lines.length);
    };
    store(user, 0, change, patchAdding('big.txt', lines));
    const { page, texts } = await open(user);

    await eventually(() => texts('.stat strong')).toEqual(['10,000', '0', '$2500.00', '15.8M']);
    await page.getByText('Show older runs').click();
    await eventually(async () => (await texts('.run .task')).at(-1)).toBe('task 9800');
    await page.getByLabel('Search').fill('Needle');
    await eventually(() => texts('.run .task')).toEqual(['the needle']);
    await page.locator('.run').click();
    await page.getByText('lines left').click();
    expect(await page.locator('.line').count()).toBe(1000);
    await page.goBack();
    expect(await page.getByLabel('Search').inputValue()).toBe('Needle');
  });

  test('masks a key in a patch, withholds a rejected one, and says why a run does not open', async () => {
    const user = await machine({ script: ['unused'] });
    const withKey = store(
      user,
      1,
      (data) => Object.assign(data, { changes: changing('a', 1) }),
      patchAdding('a', [KEY]),
    );
    const reject = (data, { result }) => {
      data.changes = changing('a', 1);
      result.warnings = [{ code: 'PATCH_REJECTED', message: 'it holds a secret' }];
    };
    const rejected = store(user, 2, reject, patchAdding('a', ['an-earlier-key']));
    const damaged = store(user, 3, (_, run) => Object.assign(run, { task: null }));
    const { page, server, texts } = await open(user, {}, `#${withKey}`);

    await eventually(() => texts('.line.added code')).toEqual(['+[redacted]']);
    await page.goto(`${server.page}#${rejected}`);
    await page.getByText('may hold a secret').waitFor();
    expect(await page.content()).not.toContain('an-earlier-key');
    await page.goto(`${server.page}#${damaged}`);
    await page.getByText('has a damaged record').waitFor();
  });
});
