import { describe, expect, test } from 'vitest';
import { BOTH_AGENTS, KEY, machine, writeFiles } from '../support/cli.js';
import { heard, planSkill, runSkill, skillFiles } from './skill-files.js';

describe('inputs', () => {
  const translate = {
    prompt_template: 'Put <{{input}}> into <{{ language }}> for <{{reader}}>; keep \\{{name}} and ${{ github.sha }}.',
    inputs: { language: {}, reader: { default: 'anyone' } },
  };

  test('values are inserted as text, once', async () => {
    const user = await machine({ script: ['Done.'], files: skillFiles({ translate }) });
    const task = '{{language}} $& $(touch hacked) ${SWITCH_API_KEY} \\{{x}}';
    const flags = ['--input', 'Language=a=b, {{input}}', '--input', 'reader='];

    expect((await runSkill(user, ['translate', task, ...flags])).error).toBeNull();
    expect(heard(user)).toContain(
      `Put <${task}> into <a=b, {{input}}> for <anyone>; keep {{name}} and \${{ github.sha }}.`,
    );
    expect(user.read('hacked')).toBeNull();
  });

  test('a task that the template has no place for follows it, and may come from stdin', async () => {
    const user = await machine({ script: ['Done.'], files: skillFiles({ fixed: { prompt_template: 'Explain it.' } }) });
    await runSkill(user, ['fixed', '-'], { input: '\uFEFFone\r\ntwo' });
    expect(heard(user)).toContain('Explain it.\n\none\ntwo');
  });

  test('a missing, unknown or oversized input is refused with its fix', async () => {
    const many = { prompt_template: '{{input}}'.repeat(2000) };
    const user = await machine({ files: skillFiles({ translate, many }) });
    const hintFor = async (...args) => (await planSkill(user, ['translate', ...args])).error.hint;

    expect(await hintFor('x')).toContain('--input language=VALUE');
    expect(await hintFor('--input', 'language=de')).toContain('--task-file');
    expect(await hintFor('x', '--input', 'langauge=de')).toBe('did you mean language?');
    expect(await hintFor('x', '--input', 'de')).toContain('NAME=VALUE');
    expect((await planSkill(user, ['many', 'x'.repeat(1000)])).error.code).toBe('INPUT_TOO_LARGE');
  });
});

describe('the route', () => {
  const files = skillFiles({
    tidy: {
      capability: 'refactor',
      agent: 'codex',
      tier: 'economy',
      strategy: 'low-cost',
      execution: 'worktree',
      verify: 'test -f done',
    },
  });

  test('comes from the skill before the config, and from flags before the skill', async () => {
    const config = { routing: { default_agent: 'claude-code', rules: [{ match: '.', tier: 'standard' }] } };
    const user = await machine({ script: ['Unused.'], files, config });
    expect((await planSkill(user, ['tidy', 'x'])).data.route).toMatchObject({
      ...{ capability: 'refactor', agent: 'codex', tier: 'economy', strategy: 'low_cost' },
      ...{ workspace: 'worktree', workflow: ['write_test_fix'] },
    });
    const flags = '--agent claude --tier premium --strategy balanced --execution patch-only,write-review'.split(' ');
    expect((await planSkill(user, ['tidy', 'x', ...flags])).data.route).toMatchObject({
      ...{ agent: 'claude-code', tier: 'premium', strategy: 'balanced' },
      ...{ workspace: 'patch_only', workflow: ['write_test_fix', 'write_review'] },
    });
  });

  test("fails when the skill's test command does", async () => {
    const user = await machine({ script: [{ shell: 'touch other' }, 'Done.'], files });
    const { error, data } = await runSkill(user, ['tidy', 'x', '--max-iterations', '0']);
    expect([error.code, data.tests.command]).toEqual(['TESTS_FAILED', 'test -f done']);
  });

  test('skill run takes every flag of run that is about a task', async () => {
    const user = await machine();
    const flagsOf = async (...words) => (await user.cli([...words, '--help'])).stdout.match(/(?<=^ +)--[\w-]+/gm);
    const wanted = (await flagsOf('run')).filter((flag) => !['--skill', '--acp'].includes(flag));

    expect(wanted).toContain('--dry-run');
    expect(await flagsOf('skill', 'run')).toEqual(expect.arrayContaining(wanted));
  });
});

describe('env', () => {
  const TOKEN = 'made-up-registry-token-42';

  test.each(BOTH_AGENTS)('reaches %s and the test command, and its secrets are masked', async (agent) => {
    const env = { STAGE: '${WANTED:-test}', REGISTRY_TOKEN: '${MINE}' };
    const user = await machine({ script: [{ shell: 'echo "$STAGE,$MINE" > stage' }, 'Done.'] });
    const verify = 'echo "token $REGISTRY_TOKEN"';
    writeFiles(user.home, skillFiles({ staged: { capability: 'write_code', env, verify } }));
    const { data, stdout, stderr } = await runSkill(user, ['staged', 'x', '--agent', agent], { env: { MINE: TOKEN } });

    expect(user.read('stage')).toBe('test,\n');
    expect(data.tests.output_tail).toContain('token [redacted]');
    expect(stdout + stderr).not.toContain(TOKEN);
  });

  test.each(['SWITCH_API_KEY', 'OPENROUTER_API_KEY'])('cannot hand over %s', async (variable) => {
    const user = await machine({ script: ['Unused.'] });
    writeFiles(user.home, skillFiles({ leaky: { env: { NOTE: `Bearer \${${variable}}` } } }));
    const { error, stdout } = await runSkill(user, ['leaky', 'x'], { env: { OPENROUTER_API_KEY: TOKEN } });

    expect(error).toMatchObject({ code: 'CONFIG_INVALID', message: expect.stringContaining('relay key') });
    expect(stdout).not.toContain(KEY);
    expect(user.relay.requests).toEqual([]);
  });
});
