// Runs the built CLI and the real Claude Code CLI on a sample project. Only the model is scripted.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { styleText } from 'node:util';
import { AGENT_BIN, CLI } from '../test/support/paths.js';
import { startRelay } from '../test/support/relay.js';

const TASK = 'fix the failing tests in bill.js';
const SHARES = '  return Array(people).fill(Math.round(cents / people));';
const ROUNDED_DOWN =
  '  const shares = Array(people).fill(Math.floor(cents / people));\n  shares[0] += cents % people;\n  return shares;';
const SPREAD =
  '  const share = Math.floor(cents / people);\n  return Array.from({ length: people }, (_, at) => share + (at < cents % people ? 1 : 0));';

const SAMPLE = {
  'package.json': '{ "type": "module", "scripts": { "test": "node bill.test.js" } }\n',
  'bill.js': `/** Splits a bill, in cents, between people. */\nexport function split(cents, people) {\n${SHARES}\n}\n`,
  'bill.test.js': `import { split } from './bill.js';

function check(name, got, wanted) {
  console.log(got === wanted ? \`ok    \${name}\` : \`FAIL  \${name}: got \${got}, wanted \${wanted}\`);
  if (got !== wanted) process.exitCode = 1;
}

const shares = split(1001, 3);
check('no cent is lost or made up', shares.reduce((sum, share) => sum + share), 1001);
check('shares differ by a cent at most', Math.max(...shares) - Math.min(...shares) <= 1, true);
`,
};

/** The first fix is wrong and claims success, so that cli-switch has something to catch. */
function modelScript(file) {
  const edit = (from, to) => ({ tool: 'Edit', input: { file_path: file, old_string: from, new_string: to } });
  return [
    { tool: 'Read', input: { file_path: file } },
    edit(SHARES, ROUNDED_DOWN),
    'Fixed: the first person now pays the remainder. All tests should pass.',
    edit(ROUNDED_DOWN, SPREAD),
    'Rounding each share made up a cent. The remainder is now spread, one cent a person.',
  ];
}

const paint = (style, text) => (process.stdout.hasColors?.() ? styleText(style, text) : text);
const heading = (text) => console.log(`\n${paint('bold', text)}`);

const dir = realpathSync(mkdtempSync(join(tmpdir(), 'demo-')));
const [home, project, bin, tmp] = ['home', 'bill', 'bin', 'tmp'].map((name) => join(dir, name));
const relay = await startRelay(modelScript(join(project, 'bill.js')));
// Nothing of your own environment gets in: no key, no login, no config.
const env = {
  HOME: home,
  TMPDIR: tmp,
  PATH: `${bin}:${dirname(process.execPath)}:/usr/bin:/bin`,
  SWITCH_API_KEY: 'sk-made-up-demo-key',
  SWITCH_BASE_URL: relay.url,
};

function createSample() {
  for (const folder of [home, project, bin, tmp]) mkdirSync(folder);
  symlinkSync(realpathSync(join(AGENT_BIN, 'claude')), join(bin, 'claude'));
  symlinkSync(CLI, join(bin, 'cli-switch'));
  for (const [name, text] of Object.entries(SAMPLE)) writeFileSync(join(project, name), text);
  const identity = ['-c', 'user.name=Demo', '-c', 'user.email=demo@example.com'];
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Split a bill']])
    execFileSync('git', args, { cwd: project, env, stdio: 'pipe' });
}

/** Shows a command and its output, and stops the demo unless it ends as expected. */
async function show(command, expectedExit = 0) {
  console.log(paint('cyan', `$ ${command}`));
  const child = spawn('/bin/sh', ['-c', `exec ${command}`], { cwd: project, env, stdio: ['ignore', 'pipe', 'pipe'] });
  child.stdout.pipe(process.stdout);
  child.stderr.pipe(process.stdout);
  const [exit] = await once(child, 'close');
  if (exit !== expectedExit) throw new Error(`${command} ended with ${exit}, not ${expectedExit}`);
}

// Ctrl+C ends the command in progress, which ends the demo through the clean-up below.
process.on('SIGINT', () => {});
try {
  console.log(
    'The model is scripted: a relay on this machine plays back fixed replies, with made-up token counts and so a\n' +
      'made-up cost. cli-switch, the Claude Code CLI, its edits, git and the tests are real. No key is needed.',
  );
  createSample();
  heading('1. A small project has a failing test');
  await show('node bill.test.js', 1);
  heading('2. cli-switch previews the route');
  await show(`cli-switch run "${TASK}" --dry-run`);
  heading("3. The agent's first fix is wrong. cli-switch runs the tests itself and sends it back");
  await show(`cli-switch run "${TASK}" --verify "node bill.test.js"`);
  heading('4. The change is in the project, and the tests pass');
  await show(`git diff${process.stdout.hasColors?.() ? ' --color' : ''}`);
  await show('node bill.test.js');
} catch (thrown) {
  console.error(`\nThe demo stopped: ${thrown.message}`);
  process.exitCode = 1;
} finally {
  relay.close();
  rmSync(dir, { recursive: true, force: true });
}
// The library that encodes the scripted replies keeps a port open.
process.stdout.write('', () => process.exit());
