import { expect, test } from 'vitest';
import { GLOBAL, newUser } from './user.js';

const CLEAN =
  'gateway:\n  default_tier: premium\n  models:\n    economy: "4.10"\nrouting:\n  strategy: low_cost\nexecution:\n  timeout: 900\n';
const SECRET = 'sk-live-0123456789';

test.each([
  ['a BOM and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['other spellings', CLEAN.replace('default_tier: premium', 'Default-Tier: Premium').replace('low_cost', 'Low-Cost')],
  ['quotes the other way round', CLEAN.replace('900', '"900"').replace('"4.10"', '4.10')],
  ['empty keys', `${CLEAN}  budget_usd:\nloop:\n`],
])('a file with %s reads like a clean one', async (_, content) => {
  const { config } = (await newUser({ [GLOBAL]: content }).show()).data;
  expect(config).toMatchObject({
    gateway: { default_tier: 'premium', models: { economy: '4.10' } },
    routing: { strategy: 'low_cost' },
    execution: { timeout: 900 },
  });
});

test.each(['', '# nothing\n', '---\n'])('the empty file %j is valid', async (content) => {
  expect((await newUser({ [GLOBAL]: content }).show()).ok).toBe(true);
});

test.each([
  ['loop:\n  max_iteration: 2', ':2: unknown key loop.max_iteration', 'did you mean max_iterations?'],
  ['\n\ngateway:\n  default_tier: premum', ':4: gateway.default_tier cannot be', 'did you mean premium?'],
  ['routing:\n  strategy: low_cots', 'routing.strategy cannot be', 'did you mean low_cost?'],
  ['routing:\n  rules:\n    - match: a\n    - match: "("', ':4: routing.rules.1.match is not a regular', 'literal'],
  ['gateway:\n  base_url: ftp://example.com', ':2: gateway.base_url must be an http', 'https://'],
  ['gateway:\n  api_key: a\n  api_key_command: b', ':3: gateway.api_key and', 'keep one'],
  ['agents:\n  __proto__:\n    path: x', 'reserved name', 'another name'],
  ['execution: { budget_usd:2 }', ':1: unknown key execution.', 'did you mean budget_usd?'],
  ['loop: {}\nloop: {}', ':2: a key appears twice', 'remove'],
  ['loop:\n\tmax_iterations: 2', ':2: a tab', 'spaces'],
  ['loop:\n  max_iterations:\u00a02', ':2: this line has a no-break', 'plain space'],
  ['```yaml\nloop: {}\n```', ':1: this is a Markdown code fence', 'remove'],
])('%j is refused with its cause', async (content, message, hint) => {
  const { error, exitCode } = await newUser({ [GLOBAL]: content }).json(['config', 'validate']);
  expect([exitCode, error.code]).toEqual([2, 'CONFIG_INVALID']);
  expect(error.message).toContain('config.yaml');
  expect(error.message).toContain(message);
  expect(error.hint).toContain(hint);
});

test.each([
  `gateway:\n  api_key: "${SECRET}`,
  `gateway:\n  api_key: *${SECRET}`,
  `gateway:\n  api_key: !${SECRET}`,
  `gateway:\n  api_key: |${SECRET}`,
  `gateway: { api_key:${SECRET} }`,
  `gateway:\n  mode: ${SECRET}`,
  `gateway:\n  base_url: ${SECRET}`,
  `gateway:\n  ? [${SECRET}]\n  : 1`,
  `gateway:\n  headers: { Authorization Bearer ${SECRET}: x }`,
])('the error for %j does not quote the key', async (content) => {
  const { error, printed } = await newUser({ [GLOBAL]: content }).show();
  expect(error.code).toBe('CONFIG_INVALID');
  expect(printed).not.toContain('0123456789');
});
