import { readFileSync, realpathSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BOTH_AGENTS, eventually, machine, sleeper, writeFiles } from '../support/cli.js';
import { AGENT_BIN } from '../support/paths.js';
import { APPEND, EDIT, TASK } from '../support/scripts.js';

/** For faults that the real CLI cannot be made to show: `body` runs in its place, and may call it as $REAL. */
function standIn(user, body, { agent = 'claude-code', command = 'claude', ...config } = {}) {
  const path = `${user.bin}/stand-in`;
  writeFiles(user.bin, { 'stand-in': `#!/bin/sh\nREAL=${realpathSync(`${AGENT_BIN}/${command}`)}\n${body}\n` });
  const settings = { ...config, agents: { [agent]: { path } }, sandbox: { read_paths: [`${AGENT_BIN}/..`] } };
  writeFiles(user.home, { '.cli-switch/config.yaml': JSON.stringify(settings) });
  return ['--agent', agent];
}

describe.each(BOTH_AGENTS.flatMap((agent) => ['auto', 'off'].map((mode) => [agent, mode])))(
  '%s, sandbox %s',
  (agent, mode) => {
    const flags = ['--agent', agent, '--sandbox', mode];

    test('a daemon that a tool started ends with a successful run', async () => {
      const { command, count } = sleeper();
      const started = async () => {
        await eventually(count).toBe(1);
        return 'Done.';
      };
      const user = await machine({
        script: [{ shell: `setsid nohup ${command} >/dev/null 2>&1 & sleep 0.2` }, started],
      });
      expect((await user.run(TASK, flags)).ok).toBe(true);
      await eventually(count).toBe(0);
    });

    test('a signal ends the tools, and gives a result with the patch so far', async () => {
      const [signal, exitCode] = mode === 'auto' ? ['SIGTERM', 143] : ['SIGINT', 130];
      const { command, count } = sleeper();
      const user = await machine({ script: [{ shell: `${APPEND.shell}; setsid -w ${command}` }] });
      const { child, done } = user.start(['run', TASK, '--json', ...flags]);
      await eventually(count).toBeGreaterThan(0);
      child.kill(signal);
      const { code, error, data } = await done;
      expect([code, error.code, count()]).toEqual([exitCode, 'CANCELLED', 0]);
      expect(readFileSync(data.changes.patch_file, 'utf8')).toContain('+// validated');
    });
  },
);

test.each([
  ['--timeout', /run passed its deadline/],
  ['--step-timeout', /write step passed its limit/],
])('%s ends an agent that waits for the relay', async (flag, message) => {
  const user = await machine({ script: [{ hang: true }] });
  const { code, error } = await user.run(TASK, [flag, '1']);
  expect([code, error.code, error.message]).toEqual([124, 'TIMEOUT', expect.stringMatching(message)]);
});

test('an agent that never exits after its final event is stopped, and the run succeeds', async () => {
  const { command, count } = sleeper();
  const user = await machine({ script: EDIT });
  const flags = standIn(user, `trap '' TERM; $REAL "$@"; ${command}`);
  expect((await user.run(TASK, flags)).data.status).toBe('succeeded');
  await eventually(count).toBe(0);
});

test('silence is told apart from the deadline, and the partial patch is kept', async () => {
  const user = await machine({ script: EDIT });
  const silent = `$REAL "$@" > /dev/null; ${sleeper().command}`;
  const { code, error, data } = await user.run(TASK, standIn(user, silent, { execution: { silence_timeout: 4 } }));
  expect([code, error.message]).toEqual([124, expect.stringContaining('went silent')]);
  expect(data.changes.files).toHaveLength(1);
});

test('a slow model and a slow tool are not silence', async () => {
  const user = await machine({
    script: [{ shell: 'sleep 4; touch made.txt' }, { text: 'Done.', delay: 4000 }],
    config: { execution: { silence_timeout: 3 } },
  });
  expect((await user.run(TASK)).data.status).toBe('succeeded');
});

test.each([
  [
    'exit 0 without a final event is a failure',
    `$REAL "$@" | grep -v '"type":"result"'; exit 0`,
    /without a final event/,
  ],
  ['exit 1 after a good final event is a success', '$REAL "$@"; exit 1', /^succeeded$/],
  [
    'a claim of success with no model call is a failure',
    `echo '{"type":"result","subtype":"success","is_error":false,"result":"Done."}'`,
    /without calling the model/,
  ],
])('%s', async (_, body, expected) => {
  const user = await machine({ script: EDIT });
  const { error, data } = await user.run(TASK, standIn(user, body));
  expect(error?.message ?? data.status).toMatch(expected);
});

test("Codex's own sandbox failing to start is found before any model call", async () => {
  const user = await machine({ script: ['It parses.'] });
  const broken = '[ "$1" = sandbox ] && { echo "no permission to create a namespace" >&2; exit 1; }; exec $REAL "$@"';
  const flags = standIn(user, broken, { agent: 'codex', command: 'codex' });
  expect((await user.run('explain parse.js', [...flags, '--sandbox', 'off'])).error.code).toBe('SANDBOX_UNAVAILABLE');
  expect(user.relay.requests).toEqual([]);
});

test('a second editing run in the same checkout is WORKSPACE_BUSY', async () => {
  const user = await machine({ script: [{ hang: true }] });
  const first = user.start(['run', TASK, '--json']);
  await eventually(() => user.relay.requests.length).toBe(1);
  expect(await user.run(TASK)).toMatchObject({ code: 75, error: { code: 'WORKSPACE_BUSY' } });
  first.child.kill('SIGTERM');
  await first.done;
});
