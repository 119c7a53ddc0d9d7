#!/usr/bin/env node
// Stands in for an agent, to time the proxy from where an agent sits. Arguments end with the relay's own URL and a size in MB.
const { once } = require('node:events');
const { request } = require('node:http');

const [relay, megabytes] = process.argv.slice(-2);
const { ANTHROPIC_BASE_URL: proxy, ANTHROPIC_AUTH_TOKEN: token } = process.env;

async function firstByte(origin, size) {
  const body = JSON.stringify({ model: 'bench', size, system: 'x'.repeat(20_000) });
  const started = performance.now();
  const call = request(`${origin}/v1/messages`, { method: 'POST', headers: { authorization: `Bearer ${token}` } });
  const [reply] = await once(call.end(body), 'response');
  const ended = once(reply, 'end');
  await once(reply, 'data');
  const elapsed = performance.now() - started;
  await ended;
  return elapsed;
}

(async () => {
  const added = [];
  if (Number(megabytes)) await firstByte(proxy, Number(megabytes));
  else for (let call = 0; call < 200; call++) added.push((await firstByte(proxy, 0)) - (await firstByte(relay, 0)));
  console.log(JSON.stringify({ type: 'result', subtype: 'success', is_error: false, result: JSON.stringify(added) }));
})();
