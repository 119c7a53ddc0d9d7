import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandReference, REFERENCE_FILE } from '../../scripts/command-reference.js';
import { machine } from '../support/cli.js';
import { CLI } from '../support/paths.js';
import { dataOf } from './user.js';

test('docs/commands.md is current; `npm run docs` makes it so', () => {
  expect(readFileSync(REFERENCE_FILE, 'utf8')).toBe(commandReference());
});

test('every command has examples, which use only its own flags', async () => {
  const { commands, help } = await dataOf(await machine({ git: false }), ['--help']);
  for (const { name, syntax, flags, examples } of commands) {
    expect(help).toContain(syntax);
    expect(examples, name).not.toEqual([]);
    const used = examples.flatMap((example) => example.replace(/"[^"]*"| -- .*/g, '').match(/(?<= )--[\w-]+/g) ?? []);
    expect(
      flags.map((flag) => flag.name),
      name,
    ).toEqual(expect.arrayContaining(used));
  }
});

test("a command's help has its flags, their values and its examples", async () => {
  const { code, stdout } = await (await machine({ git: false })).cli(['help', 'run']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/--tier VALUE +Use this tier\. Values: economy, standard, premium/);
  expect(stdout).toMatch(/--no-git +Allows edits.*Examples:\n {2}cli-switch run "/s);
});

test.each([
  ['docter', 'did you mean doctor?'],
  ['models', 'did you mean list models?'],
  ['list modles', 'did you mean models?'],
  ['--verison', 'did you mean --version?'],
  ['--agent codex run x', 'put it after: cli-switch run'],
  ['doctor --lvie', 'did you mean --live?'],
  ['run x --no-strem', 'did you mean --no-stream?'],
  ['run x --execution worktre', 'did you mean worktree?'],
  ['resolve --provider openruter', 'did you mean openrouter?'],
  ['run x --dry-run=yes', 'write --dry-run or --no-dry-run'],
  ['completion zhs', 'did you mean zsh?'],
  ['doctor --timeout soon', 'write it like --timeout 30'],
])('%s is refused with: %s', async (typed, hint) => {
  const { code, error } = await (await machine({ git: false })).cli([...typed.split(' '), '--json']);
  expect([code, error.code, error.hint]).toEqual([2, 'USAGE', hint]);
});

test('bash completes commands, flags, values, skills and config keys', async () => {
  const skill = 'description: Mine\ncapability: explain\nprompt_template: hello\n';
  const user = await machine({ git: false, files: { '.cli-switch/skills/zebra.yaml': skill } });
  symlinkSync(CLI, join(user.bin, 'cli-switch'));
  const cases = {
    doc: 'doctor',
    'list pro': 'providers profiles',
    'run --no-g': '--no-git',
    'run --tier ""': 'economy standard premium',
    'run --tier = p': 'premium',
    'doctor --agent cod': 'codex',
    'skill run --json z': 'zebra',
    'config set gateway.models.p': 'gateway.models.premium',
    'run --context ""': '',
  };
  const script = [
    'source <(cli-switch completion bash)',
    'tab() { COMP_WORDS=(cli-switch "$@"); COMP_CWORD=$#; _cli_switch cli-switch "${!#}"; echo "${COMPREPLY[*]}"; }',
    ...Object.keys(cases).map((typed) => `tab ${typed}`),
  ];
  const printed = execFileSync('/bin/bash', ['--norc', '-c', script.join('\n')], { env: user.env, cwd: user.project });
  expect(String(printed).split('\n')).toEqual([...Object.values(cases), '']);
});
