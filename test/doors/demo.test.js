import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { machine } from '../support/cli.js';
import { ROOT } from '../support/paths.js';

test("the demo fixes a failing test, says that the model is scripted, and uses nothing of the user's", async () => {
  const user = await machine({ script: ["The user's own relay."], agents: [] });
  const { stdout } = await promisify(execFile)(process.execPath, [`${ROOT}scripts/demo.js`], { env: user.env });

  expect(stdout).toMatch(/^The model is scripted/);
  expect(stdout).toMatch(/FAIL {2}no cent.*claude-code.*test failed.*test succeeded.*modified +bill\.js/s);
  expect(stdout).toMatch(/\+ {2}const share = .*\nok {4}no cent.*\nok {4}shares differ[^\n]*\n$/s);
  expect([user.relay.requests, readdirSync(user.home), readdirSync(user.tmp)]).toEqual([[], [], []]);
});
