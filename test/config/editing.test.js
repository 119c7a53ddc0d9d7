import { lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { GLOBAL, newUser, PROJECT } from './user.js';

const set = (user, ...words) => user.json(['config', 'set', ...words]);
const reset = (user, ...words) => user.json(['config', 'reset', ...words]);
const modeOf = (path) => statSync(path).mode & 0o777;

test.each([
  ['execution.timeout', '900', 900],
  ['gateway.default-tier', 'Premium', 'premium'],
  ['gateway.models.economy', '4.10', '4.10'],
  ['strategies.mine.tests', 'yes', true],
  ['routing.strategy', 'Low-Cost', 'low_cost'],
  ['policy.protected_paths', '*.{a,b}, c', ['*.{a,b}', 'c']],
  ['routing.rules', '[{ match: a, tier: economy }]', [{ match: 'a', tier: 'economy' }]],
  ['loop.verify_command', 'make test # all: yes', 'make test # all: yes'],
])('%s is typed by the schema', async (key, typed, value) => {
  const user = newUser();
  await set(user, key, typed);
  expect((await user.json(['config', 'get', key])).data).toMatchObject({ value, source: user.path(GLOBAL) });
});

test('a price for a model with dots is set one key at a time', async () => {
  const user = newUser();
  await set(user, 'prices.gpt-6.2-sol.input', '2');
  expect((await user.show()).warnings[0].code).toBe('PRICE_INCOMPLETE');
  await set(user, 'prices.gpt-6.2-sol.output', '10');
  expect((await user.show()).data.config.prices).toEqual({ 'gpt-6.2-sol': { input: 2, output: 10 } });
});

test('comments, line ends and spellings are kept', async () => {
  const content =
    '# top\r\nloop:\r\n  # why\r\n  Max-Iterations: 1 # rounds\r\nagents:\r\n  claude:\r\n    auth: login\r\n';
  const user = newUser({ [GLOBAL]: content });
  await set(user, 'loop.max_iterations', '2');
  await set(user, 'agents.claude-code.auth', 'relay');
  expect(user.read(GLOBAL)).toBe(content.replace('1', '2').replace('login', 'relay'));
  await reset(user, 'loop.max_iterations');
  expect(user.read(GLOBAL)).toBe('# top\r\n# why\r\nagents:\r\n  claude:\r\n    auth: relay\r\n');
  await reset(user, '--all');
  expect(user.read(GLOBAL)).toBe('# top\r\n# why\r\n');
});

test('an edit through an alias changes one place', async () => {
  const user = newUser({ [GLOBAL]: 'gateway:\n  models: &m { economy: a }\nagents:\n  codex:\n    models: *m\n' });
  await set(user, 'agents.codex.models.economy', 'b');
  const { gateway, agents } = (await user.show()).data.config;
  expect([gateway.models.economy, agents.codex.models.economy]).toEqual(['a', 'b']);
});

test('bad values are repaired one after another', async () => {
  const user = newUser({ [GLOBAL]: 'loop: nonsense\ngateway: { mode: 3 }\npolcy: { max_files: 1 }\n' });
  expect((await set(user, 'loop.max_iterations', '1')).warnings[0].code).toBe('CONFIG_INVALID');
  await reset(user, 'gateway.mode');
  await reset(user, 'polcy');
  expect(user.read(GLOBAL)).toBe('loop:\n  max_iterations: 1\n');
});

test.each(['loop: [', 'just a note', '- a'])('the file %j is never overwritten', async (content) => {
  const user = newUser({ [GLOBAL]: content });
  expect((await set(user, 'loop.max_iterations', '1')).error.code).toBe('CONFIG_INVALID');
  expect((await reset(user, '--all')).error.code).toBe('CONFIG_INVALID');
  expect(user.read(GLOBAL)).toBe(content);
});

test.each([
  ['set loop.max_iterations many', 'whole number'],
  ['set gateway.base_url example.com', 'http'],
  ['set routing.strategy cheap', 'low_cost'],
  ['set base_url x', 'did you mean gateway.base_url?'],
  ['set __proto__.polluted x', 'unknown key'],
  ['set mcp_servers.__proto__.command x', 'reserved'],
  ['reset gateway.base_ulr', 'did you mean gateway.base_url?'],
  ['reset', '--all'],
])('config %s is refused, and writes nothing', async (words, cause) => {
  const user = newUser();
  const { exitCode, printed } = await user.json(['config', ...words.split(' ')]);
  expect([exitCode, readdirSync(user.env.HOME)]).toEqual([2, []]);
  expect(printed).toContain(cause);
});

test('a file that holds a key is private', async () => {
  const user = newUser({ [PROJECT]: 'gateway:\n  api_key_command: pass relay\n' });
  const { printed, warnings } = await user.json(['config', 'set', '--project', 'gateway.api_key', '-'], {
    input: 'k3y\n',
  });
  expect(printed).not.toContain('k3y');
  expect(warnings[0].code).toBe('KEY_IN_PROJECT');
  expect(user.read(PROJECT)).toBe('gateway:\n  api_key: k3y\n');
  await set(user, 'gateway.api_key', 'k3y');
  expect([user.path(PROJECT), user.path(GLOBAL), user.home].map(modeOf)).toEqual([0o600, 0o600, 0o700]);
});

test('a linked global file stays a link', async () => {
  const user = newUser({ '../home/.cli-switch/.keep': '' });
  symlinkSync('../dotfile.yaml', user.path(GLOBAL));
  for (const rounds of ['1', '2']) await set(user, 'loop.max_iterations', rounds);
  expect(lstatSync(user.path(GLOBAL)).isSymbolicLink()).toBe(true);
  expect(user.read('../home/dotfile.yaml')).toBe('loop:\n  max_iterations: 2\n');
});

test('concurrent edits all land, and are all trusted', async () => {
  const user = newUser();
  const names = [...'abcdefgh'];
  await Promise.all(names.map((name) => set(user, '--project', `agents.${name}.auth`, 'relay')));
  expect(Object.keys((await user.show()).data.config.agents).sort()).toEqual(names);
  expect(user.git('status', '--short')).toBe(`?? ${PROJECT}`);
});
