import { expect, test } from 'vitest';
import { machine } from '../support/cli.js';
import { dataOf, SILENT, setConfig } from './user.js';

// Each holds "zq". Most are too short for redaction, or under a name that does not give them away.
const configFor = (url, mode) => ({
  gateway: {
    base_url: `${url.replace('//', '//zquser:zqpw@')}/v1?sig=zqsig`,
    api_key: 'zqkey',
    mode,
    headers: { 'X-Tenant': 'zq"tenant', Authorization: 'Bearer zqb' },
  },
  agents: { codex: { args: ['--api-key', 'zq-argument-1'] } },
  sandbox: { pass_env: ['DATABASE'] },
  mcp_servers: {
    local: {
      command: 'serve',
      args: [
        'postgres://app:zqdb@localhost/db',
        '-e',
        'GH_TOKEN=zqt',
        '--header',
        'X-Api-Key: zqh',
        '--env=DB_PASSWORD=zqe',
        '--port=80',
      ],
      env: { DSN: 'zq\\dsn', FROM_OUTSIDE: '${DATABASE}' },
    },
    remote: { url: `${url}/s/zq0123456789abcdefghij/mcp?k=zqq`, headers: { 'X-Id': 'zqid' } },
  },
});
const env = {
  DATABASE: 'zqdatabase',
  OTHER: 'zqother',
  HTTPS_PROXY: 'me:zqproxy@127.0.0.1:1',
  CLAUDE_CODE_OAUTH_TOKEN: 'zqlogin',
};

test.each([
  ['resolve --agent claude-code --json', 'direct', 'X-Tenant'],
  ['resolve --agent codex', 'direct', '--port=80'],
  ['resolve --agent codex --json', 'proxy', 'FROM_OUTSIDE'],
  ['resolve --profile login', 'proxy', 'CLAUDE_CODE_OAUTH_TOKEN'],
  ['env', 'proxy', 'DATABASE'],
  ['auth status --json', 'proxy', 'X-Tenant'],
  ['doctor --agent codex', 'direct', '127.0.0.1'],
  ['list providers --json', 'proxy', 'relay'],
])('%s (%s) shows names, and no secret in a URL, a header, an argument or a variable', async (command, mode, name) => {
  const user = await machine({ script: SILENT });
  setConfig(user, configFor(user.relay.url, mode));
  const { code, stdout, stderr } = await user.cli(command.split(' '), { env });
  expect([code, stdout]).toEqual([0, expect.stringContaining(name)]);
  // A temporary folder's random name may hold the two letters.
  expect((stdout + stderr).replaceAll(user.dir, '').replace(/git-\w{6}/g, '')).not.toContain('zq');
});

test('no agent brings a secret into its launch, also where the project has config of its own', async () => {
  const user = await machine({ script: SILENT, files: { '.env': '', 'opencode.json': '{}' } });
  const ids = (await dataOf(user, ['list'])).agents.map(({ id }) => id);
  // It is only named, never started.
  const agents = Object.fromEntries(ids.map((id) => [id, { path: process.execPath }]));
  setConfig(user, { ...configFor(user.relay.url, 'direct'), agents });
  for (const id of ids) {
    const { launch } = await dataOf(user, ['resolve', '--agent', id], { env });
    expect(launch.command).toBe(process.execPath);
    expect(
      JSON.stringify(launch)
        .replaceAll(user.dir, '')
        .replace(/git-\w{6}/g, ''),
      id,
    ).not.toContain('zq');
  }
});
