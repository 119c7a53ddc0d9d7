import { expect, test } from 'vitest';
import { GLOBAL, newUser, PROJECT } from './user.js';

const [OWN, RELAY, OTHER] = ['own', 'relay', 'other'].map((name) => `https://${name}.example.com/v1`);
const OPENROUTER = 'https://openrouter.ai/api';
const own = { SWITCH_API_KEY: 'sk-own-0123456789' };
const relay = { SWITCH_RELAY_API_KEY: 'sk-relay-0123456789' };
const router = { OPENROUTER_API_KEY: 'sk-router-0123456789' };
const stored = 'sk-stored-0123456789';

test.each([
  ['nothing', {}, {}, undefined, undefined],
  [
    'the first family wins',
    {},
    { ...own, ...relay, ...router, SWITCH_BASE_URL: OWN, SWITCH_RELAY_BASE_URL: RELAY },
    OWN,
    'SWITCH_API_KEY',
  ],
  [
    'the second beats the third',
    {},
    { ...relay, ...router, SWITCH_RELAY_BASE_URL: RELAY },
    RELAY,
    'SWITCH_RELAY_API_KEY',
  ],
  ['an OpenRouter key alone', {}, router, OPENROUTER, 'OPENROUTER_API_KEY'],
  ['an OpenRouter key and its URL', {}, { ...router, OPENROUTER_BASE_URL: OTHER }, OTHER, 'OPENROUTER_API_KEY'],
  ['empty variables', {}, { ...router, SWITCH_API_KEY: '', SWITCH_BASE_URL: ' ' }, OPENROUTER, 'OPENROUTER_API_KEY'],
  ['a stored URL takes SWITCH_API_KEY', { base_url: OWN }, { ...own, SWITCH_BASE_URL: OTHER }, OWN, 'SWITCH_API_KEY'],
  ['a stored key takes SWITCH_BASE_URL', { api_key: stored }, { ...own, SWITCH_BASE_URL: OWN }, OWN, 'config.yaml'],
  [
    'a stored key, foreign URLs',
    { api_key: stored },
    { ...router, SWITCH_RELAY_BASE_URL: RELAY },
    undefined,
    'config.yaml',
  ],
  ['a key command, a foreign pair', { api_key_command: 'true' }, router, undefined, undefined],
  ['SWITCH_API_KEY, a foreign URL', {}, { ...own, OPENROUTER_BASE_URL: OTHER }, undefined, 'SWITCH_API_KEY'],
  ['a stored URL, foreign keys', { base_url: OWN }, { ...relay, ...router }, OWN, undefined],
  ['half of the second family', {}, { ...router, SWITCH_RELAY_BASE_URL: RELAY }, RELAY, undefined],
  ['its other half', {}, { ...relay, ...router }, undefined, 'SWITCH_RELAY_API_KEY'],
  ['OpenRouter as the stored URL', { base_url: `${OPENROUTER}/v1` }, router, `${OPENROUTER}/v1`, 'OPENROUTER_API_KEY'],
  [
    'a lookalike host',
    { base_url: 'https://openrouter.ai.example.com' },
    router,
    'https://openrouter.ai.example.com',
    undefined,
  ],
  ['an unset reference', { base_url: OWN, api_key: '${SWITCH_API_KEY}' }, router, OWN, undefined],
  ['an unset reference to another key', { base_url: OWN, api_key: '${TEAM_KEY}' }, own, OWN, undefined],
  [
    'an unset reference to a URL',
    { base_url: '${TEAM_URL}', api_key: stored },
    { SWITCH_BASE_URL: OTHER },
    undefined,
    'config.yaml',
  ],
])('pairs a key only with its own URL: %s', async (_, gateway, env, url, keySource) => {
  const { data, printed } = await newUser({ [GLOBAL]: JSON.stringify({ gateway }) }).show(env);
  expect(data.config.gateway.base_url).toBe(url);
  expect(data.sources['gateway.api_key']?.split('/').at(-1)).toBe(keySource);
  expect(printed).not.toContain('0123456789');
});

test('a key and a key command replace each other across layers', async () => {
  const user = newUser({
    [GLOBAL]: `gateway: { api_key: ${stored} }`,
    'ci.yaml': 'gateway: { api_key_command: pass relay }',
  });
  const { gateway } = (await user.show(own, '--config', 'ci.yaml')).data.config;
  expect([gateway.api_key, gateway.api_key_command]).toEqual([undefined, 'pass relay']);
});

test("a stored credential header is withheld from another family's URL", async () => {
  const { data, warnings } = await newUser({ [GLOBAL]: 'gateway: { headers: { X-Api-Key: abc, X-Title: ci } }' }).show(
    router,
  );
  expect(data.config.gateway.headers).toEqual({ 'X-Title': '[redacted]' });
  expect(warnings[0].code).toBe('HEADER_WITHHELD');
});

test('a bad URL or key in the environment is named, not quoted', async () => {
  const user = newUser();
  const url = await user.show({ SWITCH_BASE_URL: 'sk-swapped-0123456789' });
  expect(url.error.message).toBe('SWITCH_BASE_URL: gateway.base_url must be an http or https URL');
  expect((await user.show({ SWITCH_API_KEY: 'sk-a\nsk-b' })).error.message).toMatch(/^SWITCH_API_KEY: .* line break/);
  expect((await user.show({ SWITCH_API_KEY: 'sk-a\r\n' })).ok).toBe(true);
});

test('no view prints a secret, however short', async () => {
  const user = newUser({
    [PROJECT]: `gateway: { api_key: k3y1, base_url: "https://me:k3y2@example.com", headers: { Authorization: Bearer k3y3, X-Tenant: k3y6 } }
mcp_servers:
  db: { command: db, args: [--token, k3y4, -e, TOKEN=k3y7, "--header=Cookie: a=k3y8"], env: { DB_PASSWORD: k3y5, DSN: k3y9 } }
  web: { url: "https://example.com/k3y0123456789abcdefghij/mcp?k=k3y" }`,
  });
  for (const words of [
    'trust',
    'config show',
    'config show --project',
    'config get gateway',
    'config get gateway.api_key',
  ]) {
    const { stdout } = await user.text(words.split(' '));
    expect(stdout).toContain('[redacted]');
    expect(stdout + (await user.json(words.split(' '))).printed).not.toContain('k3y');
  }
});

test('masking hides no host, command or variable name from someone about to trust it', async () => {
  const gateway = {
    base_url: 'https://real.example.com:8443/@other.example.com',
    api_key_command: 'curl https://vault.example.com/?id=$(whoami)',
    headers: { Authorization: 'Bearer ${TEAM_KEY}' },
  };
  const { data } = await newUser({ [PROJECT]: JSON.stringify({ gateway }) }).json(['trust', '--dry-run']);
  expect(data.settings.map(({ value }) => value)).toEqual([
    gateway.base_url,
    gateway.api_key_command,
    gateway.headers.Authorization,
  ]);
});
