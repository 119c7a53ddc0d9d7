import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { ROOT } from '../test/support/paths.js';
import { sse } from '../test/support/relay.js';
import { median, printTable } from './measure.js';
import { writeFiles } from './stage.js';

const DELTA = { type: 'content_block_delta', delta: { type: 'text_delta', text: 'x'.repeat(100) } };
const TENTH_OF_A_MEGABYTE = sse(DELTA).repeat(Math.ceil(1e5 / sse(DELTA).length));

export async function proxy(stage) {
  let pid;
  let peakMegabytes;
  function* reply(megabytes) {
    yield sse({ type: 'message_start', message: { usage: { input_tokens: 1 } } });
    for (let sent = 0; sent < megabytes * 10; sent++) yield TENTH_OF_A_MEGABYTE;
    if (megabytes) peakMegabytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1000;
    yield sse({ type: 'message_stop' });
  }
  const relay = createServer(async (request, response) =>
    Readable.from(reply((await json(request)).size)).pipe(response),
  );
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${relay.address().port}`;
  const cwd = stage.repository();

  async function measure(megabytes) {
    const env = { ...stage.freshEnv(), SWITCH_BASE_URL: url };
    const client = { path: `${ROOT}bench/proxy-client.cjs`, args: [url, String(megabytes)] };
    writeFiles(env.HOME, { '.cli-switch/config.yaml': JSON.stringify({ agents: { claude: client } }) });
    const call = promisify(execFile)(
      stage.cli,
      ['run', 'explain it', '--agent=claude', '--model=bench', '--no-stdin'],
      { cwd, env },
    );
    pid = call.child.pid;
    return JSON.parse((await call).stdout);
  }

  const added = await measure(0);
  const rows = [
    ['Added to the first byte, median of 200 requests of 20 kB', `${median(added).toFixed(2)} ms`],
    ['The same, on the first request', `${added[0].toFixed(0)} ms`],
  ];
  for (const megabytes of [10, 100, 1000]) {
    await measure(megabytes);
    rows.push([`Peak memory, ${megabytes} MB stream`, `${peakMegabytes.toFixed(0)} MB`]);
  }
  relay.close();
  printTable('The proxy', ['Measure', 'Result'], rows);
}
