import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { machine } from './support/cli.js';
import { ROOT } from './support/paths.js';

const PAGES = [
  'README.md',
  ...readdirSync(`${ROOT}docs`).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const found = (page, pattern) => [...read(page).matchAll(pattern)].map(([, text]) => text);
const anchorsOf = (page) =>
  found(page, /^#+ (.*)/gm).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link leads to a file and a heading that exist, and the README lists every page', () => {
  const broken = PAGES.flatMap((page) =>
    found(page, /\]\((?!https?:)([^)]+)\)/g).filter((link) => {
      const [file, anchor] = link.split('#');
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
    }),
  );
  expect(broken).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});

test('the result page has every error code', () => {
  const { error_code: errorCode } = JSON.parse(read('schema/vocabulary.json')).definitions;
  expect(errorCode.enum.filter((code) => !read('docs/result.md').includes(`\`${code}\``))).toEqual([]);
});

test.each(['README.md', 'docs/routing.md', 'docs/execution.md'])(
  'each run in %s has a route that is ready',
  async (page) => {
    const user = await machine({ script: [] });
    const calls = found(page, /^cli-switch (run .*)/gm);
    expect(calls).not.toEqual([]);
    for (const call of calls) {
      const { stdout } = await user.cli([], { shell: `"$@" ${call} --dry-run --json` });
      expect(JSON.parse(stdout), call).toMatchObject({ ok: true, warnings: [], data: { ready: true } });
    }
  },
);

test('each config on the routing page gives a route', async () => {
  const configs = found('docs/routing.md', /```yaml\n(.*?)```/gs);
  expect(configs).not.toEqual([]);
  for (const config of configs) expect((await (await machine({ config })).plan('add a flag')).error, config).toBeNull();
});
