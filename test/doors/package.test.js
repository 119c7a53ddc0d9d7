import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { expectValid, KEY, machine, writeFiles } from '../support/cli.js';
import { ROOT } from '../support/paths.js';

const TASK = 'add input validation to parse.js';
const EDIT = { shell: "echo '// validated' >> parse.js" };
const LEFT_BEHIND = /^(\.git|node_modules|dist|generated|test)$/;

const exec = promisify(execFile);
const dir = mkdtempSync(join(tmpdir(), 'cs-package-'));
const app = join(dir, 'app');
const installed = join(app, 'node_modules/cli-switch');
const bin = join(app, 'node_modules/.bin/cli-switch');
let packed;

// Packing builds, so it is done in a copy: other tests are using dist/.
beforeAll(async () => {
  const source = join(dir, 'source');
  for (const name of readdirSync(ROOT).filter((each) => !LEFT_BEHIND.test(each)))
    cpSync(join(ROOT, name), join(source, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
  [packed] = Object.values(JSON.parse((await exec('npm', ['pack', '--json'], { cwd: source })).stdout));

  cpSync(join(ROOT, 'test/doors/consumer'), app, { recursive: true });
  writeFiles(app, { 'package.json': '{ "type": "module" }' });
  const quietly = ['--prefer-offline', '--no-audit', '--no-fund'];
  await exec('npm', ['install', ...quietly, join(source, packed.filename)], { cwd: app });
  rmSync(source, { recursive: true });
}, 300_000);

afterAll(() => rmSync(dir, { recursive: true, force: true }));

const inProject = (user, command, args) => exec(command, args, { cwd: user.project, env: user.env });

test('the installed CLI does its main job from a read-only place, with every package that it loads on demand', async () => {
  const user = await machine({ script: [EDIT, { json: { done: true } }], files: { 'parse.js': '', 'out.json': '{}' } });
  const readOnly = ['--dev-bind', '/', '/', '--ro-bind', app, app];
  const flags = ['--json', '--execution', 'worktree', '--output-schema', 'out.json'];
  const { stdout } = await inProject(user, 'bwrap', [...readOnly, bin, 'run', TASK, ...flags]);
  const { data } = expectValid('result', JSON.parse(stdout));
  expect(data.output).toEqual({ done: true });
  expect(user.git('show', `${data.changes.branch}:parse.js`)).toBe('// validated');

  expect((await inProject(user, bin, ['--help'])).stdout).toContain('mcp');
  const params = { protocolVersion: 1 };
  const greet = (args, request) =>
    execFileSync(bin, args, { env: user.env, input: `${JSON.stringify({ jsonrpc: '2.0', id: 1, ...request })}\n` });
  expect(JSON.parse(greet(['mcp'], { method: 'tools/list' })).result.tools).toHaveLength(6);
  expect(JSON.parse(greet(['run', '--acp'], { method: 'initialize', params })).result).toMatchObject(params);
});

test('the package has the licences of what it bundles, and no source, test or agent CLI', () => {
  const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  // human-signals comes in through execa.
  for (const file of ['execa/license', 'yaml/LICENSE', 'human-signals/LICENSE'])
    expect(notices).toContain(readFileSync(join(ROOT, 'node_modules', file), 'utf8').trim());
  expect(packed.files.filter(({ path }) => /^(src|cmd|test|scripts)\//.test(path))).toEqual([]);
  expect(existsSync(join(app, 'node_modules/@anthropic-ai'))).toBe(false);
});

test("the code cache is used by the Node that made it, and another's or a damaged one does no harm", async () => {
  const user = await machine();
  const copy = join(user.dir, 'dist');
  cpSync(join(installed, 'dist'), copy, { recursive: true });
  const cache = readdirSync(copy).find((name) => name.startsWith('main.cjs.'));
  // V8 says whether it took the cache only on the script.
  const spy = `const vm = require('node:vm');
    vm.Script = class extends vm.Script { constructor(...args) { super(...args); console.log(this.cachedDataRejected); } };`;
  writeFiles(user.dir, { 'spy.cjs': spy });
  const start = async () =>
    (await inProject(user, process.execPath, ['-r', '../spy.cjs', `${copy}/cli-switch.cjs`, '--version'])).stdout;

  expect(await start()).toBe(`false\n${packed.version}\n`);
  writeFiles(copy, { [cache]: readFileSync(join(copy, cache)).subarray(0, 100_000) });
  expect(await start()).toBe(`true\n${packed.version}\n`);
  renameSync(join(copy, cache), join(copy, cache.replace(process.version, 'v18.0.0')));
  expect(await start()).toBe(`undefined\n${packed.version}\n`);
});

test("a strict TypeScript project without Node's types compiles the manual's example, and it runs", async () => {
  const [, example] = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/library.md'), 'utf8'));
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [], skipLibCheck: false };
  writeFiles(app, { 'example.ts': example, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  expect((await exec(join(ROOT, 'node_modules/.bin/tsc'), ['-p', app]).catch((failed) => failed)).stdout).toBe('');

  const user = await machine({ script: [EDIT, 'Done.'] });
  const { stdout } = await inProject(user, process.execPath, [join(app, 'example.js')]);
  expect(stdout).toMatch(/^agent: claude-code\ntool: Bash\nbranch: cli-switch\/\S+\n$/);
});

test('calls at the same time share nothing, one can be aborted, and the host process is left clean', async () => {
  const otherKey = 'sk-another-made-up-key-9876543210';
  const config = { gateway: { api_key_command: `echo ${otherKey}` } };
  const [writer, reviewer, aborted] = await Promise.all([
    machine({ script: [EDIT, 'Written.'] }),
    machine({ script: [{ json: { verdict: 'approve', summary: 'Fine.', findings: [] } }], config }),
    machine({ script: [EDIT, { hang: true }] }),
  ]);
  reviewer.write({ 'parse.js': '// changed\n' });
  const on = ({ project, env }, more) => ({ cwd: project, env: { ...env, ...more } });
  const requests = [
    { task: TASK, agent: 'codex', verify: 'true', timeout: 600, execution: ['worktree'], ...on(writer) },
    { task: 'review this', base: 'main', project_ref: 'main', ...on(reviewer, { SWITCH_API_KEY: '' }) },
    // Its model never answers again, so the run ends only if events arrive as they happen.
    { task: TASK, abortOn: 'tool_result', ...on(aborted) },
    { task: TASK, tier: 'gold', ...on(writer) },
  ];
  const { stdout, stderr } = await exec(process.execPath, ['host.js', JSON.stringify(requests)], { cwd: app, env: {} });
  const { outcomes, host } = JSON.parse(stdout);

  const results = outcomes.map(({ result }) => expectValid('result', result));
  expect(results.map(({ error }) => error)).toMatchObject([null, null, { code: 'CANCELLED' }, { code: 'USAGE' }]);
  expect(readFileSync(results[2].data.changes.patch_file, 'utf8')).toContain('+// validated');
  for (const { result, events } of outcomes.slice(0, 3))
    expect(new Set(events.map((event) => expectValid('event', event).run_id))).toEqual(new Set([result.data.run_id]));
  const keysAt = ({ relay }) => relay.requests.map(({ headers }) => headers.authorization);
  expect([keysAt(writer), keysAt(reviewer)]).toEqual([Array(2).fill(`Bearer ${KEY}`), [`Bearer ${otherKey}`]]);
  expect(results.slice(0, 2).map(({ data }) => data.usage.input_tokens)).toEqual([2000, 1000]);
  expect(stderr).toBe('');
  expect(host).toEqual({ changed: [], listenersAdded: [], intervals: [] });
});
