// Runs the requests in its argument at the same time, and prints what came of them and of this process.
import { createHook } from 'node:async_hooks';
import fs from 'node:fs';
import http from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';

const timers = new Map();
createHook({
  init: (id, type, _trigger, timer) => type === 'Timeout' && timers.set(id, timer),
  destroy: (id) => timers.delete(id),
}).enable();

const listenersAdded = [];
process.on('newListener', (name) => listenersAdded.push(String(name)));
const state = () => ({
  env: JSON.stringify(process.env),
  cwd: process.cwd(),
  umask: process.umask(),
  exitCode: process.exitCode,
  emit: process.emit,
  chdir: process.chdir,
  close: fs.close,
  agent: http.globalAgent,
  stdio: [process.stdin.readableFlowing, process.stdout.eventNames(), process.stderr.eventNames()].join(),
  // After the line above, which opens the three streams.
  active: process
    .getActiveResourcesInfo()
    .filter((kind) => !/Req/.test(kind))
    .join(),
});
const before = state();

const { run } = await import('cli-switch');
const calls = JSON.parse(process.argv[2]).map(async ({ abortOn, ...request }) => {
  const abort = new AbortController();
  const events = [];
  function onEvent(event) {
    events.push(event);
    if (event.type === abortOn) abort.abort();
  }
  return { result: await run({ ...request, onEvent, signal: abort.signal }), events };
});
const outcomes = await Promise.all(calls);

// Closed handles and cleared timers are dropped a turn of the loop later.
await nextTurn();
await nextTurn();
const host = {
  changed: Object.entries(state()).flatMap(([name, value]) => (value === before[name] ? [] : name)),
  listenersAdded,
  intervals: [...timers.values()].filter((timer) => timer._repeat).map((timer) => String(timer._onTimeout)),
};
console.log(JSON.stringify({ outcomes, host }));
