import { expect, test } from 'vitest';
import { WIRES } from '../../src/gateway/protocols/wires.ts';
import { classifyRelayError } from '../../src/gateway/relay-error.ts';
import { machine } from '../support/cli.js';
import { APPEND, TASK } from '../support/scripts.js';

const EXCHANGE = { host: 'relay.test', keySource: 'SWITCH_API_KEY', model: 'm', protocol: 'chat' };
const fromProvider = (raw) => ({ message: 'Provider returned error', metadata: { raw: JSON.stringify(raw) } });

test.each([
  ['OpenRouter', 402, { message: 'Insufficient credits' }, 'QUOTA_EXCEEDED'],
  ['OpenRouter', 402, { message: 'Wait', metadata: { limit_source: 'openrouter_in_flight_budget' } }, 'RATE_LIMITED'],
  ['OpenRouter', 403, { message: 'Budget limit exceeded (weekly limit)' }, 'QUOTA_EXCEEDED'],
  ['OpenRouter', 403, { message: 'm requires moderation. Your input was flagged' }, 'GATEWAY_INCOMPATIBLE'],
  ['OpenRouter', 400, fromProvider({ error: { message: 'prompt is too long' } }), 'CONTEXT_OVERFLOW'],
  [
    'OpenRouter',
    429,
    fromProvider({ error: { message: 'You exceeded your current quota', status: 'RESOURCE_EXHAUSTED' } }),
    'RATE_LIMITED',
  ],
  ['LiteLLM', 400, { message: 'No connected db.', type: 'no_db_connection' }, 'AUTH_FAILED'],
  ['LiteLLM', 400, { message: 'There are no healthy deployments for this model' }, 'MODEL_NOT_FOUND'],
  ['LiteLLM', 429, { message: 'No deployments available for selected model' }, 'RATE_LIMITED'],
  ['LiteLLM', 429, { message: 'exceeded budget for model=m', type: 'budget_exceeded' }, 'QUOTA_EXCEEDED'],
  ['new-api', 403, { message: 'token quota is not enough', type: 'new_api_error' }, 'QUOTA_EXCEEDED'],
  ['new-api', 403, { message: '该令牌无权访问模型 m' }, 'MODEL_NOT_FOUND'],
  ['vLLM', 400, { message: 'The prompt is longer than the maximum model length of 8192' }, 'CONTEXT_OVERFLOW'],
  ['Ollama', 400, { message: 'request (9000 tokens) exceeds the available context size' }, 'CONTEXT_OVERFLOW'],
])('%s: %i %j is %s', (_, status, error, code) => {
  expect(classifyRelayError(status, JSON.stringify({ error }), EXCHANGE).code).toBe(code);
});

test.each(['chat', 'messages', 'responses'])("%s: the cost includes what the user's own provider bills", (protocol) => {
  const costOf = (usage) => WIRES[protocol].read({ usage }).cost;
  const usage = { cost: 0.05, cost_details: { upstream_inference_cost: 1 } };
  expect([costOf(usage), costOf({ ...usage, is_byok: true })]).toEqual([0.05, 1.05]);
});

test('a relay that reports zeros does not lift the cap', async () => {
  const rewrite = (text) => text.replace(/(_tokens":)\d+/g, '$10');
  const user = await machine({ script: [{ ...APPEND, rewrite }, 'Done.'] });
  const { error } = await user.run(TASK, ['--agent', 'claude', '--max-tokens', '5000']);
  expect(error).toMatchObject({ code: 'BUDGET_EXCEEDED', message: expect.stringContaining('no usage') });
});
