capability: write_code
task: >-
  Implement parseDuration in duration.mjs. It turns text such as "1h30m", "45s" or "2h5s" into seconds.
  The units are h, m and s, each at most once and in that order. Throw a RangeError for anything else, also for empty text.
files:
  duration.mjs: |
    export function parseDuration(text) {}
edits: ["*.mjs"]
# The last line shows that the code under test did not end the process early.
check: |
  node --input-type=module > checked.txt <<'END'
  import assert from 'node:assert/strict';
  import { parseDuration } from './duration.mjs';
  assert.deepEqual(['1h30m', '45s', '2h5s', '0s', '90m'].map((text) => parseDuration(text)), [5400, 45, 7205, 0, 5400]);
  for (const text of ['', '5', 'h', '1m1h', '1s1s', '1d', '-1s', '1h!']) assert.throws(() => parseDuration(text), RangeError, text);
  console.log('all checked');
  END
  grep -qx 'all checked' checked.txt
