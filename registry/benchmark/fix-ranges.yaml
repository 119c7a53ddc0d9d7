capability: fix_error
task: >-
  Fix the bug in ranges.mjs: mergeRanges([[10, 12], [2, 20]]) returns the wrong result,
  and callers complain that it changes the arrays that they pass in.
files:
  ranges.mjs: |
    /** Joins ranges that overlap or touch, and returns them in ascending order. */
    export function mergeRanges(ranges) {
      const merged = [];
      for (const range of ranges.sort()) {
        const last = merged.at(-1);
        if (last && range[0] <= last[1]) last[1] = range[1];
        else merged.push(range);
      }
      return merged;
    }
edits: ["*.mjs"]
check: |
  node --input-type=module > checked.txt <<'END'
  import assert from 'node:assert/strict';
  import { mergeRanges } from './ranges.mjs';
  const given = [[10, 12], [2, 20], [100, 101], [20, 21], [30, 31]];
  const before = structuredClone(given);
  assert.deepEqual(mergeRanges(given), [[2, 21], [30, 31], [100, 101]]);
  assert.deepEqual(given, before);
  assert.deepEqual(mergeRanges([]), []);
  console.log('all checked');
  END
  grep -qx 'all checked' checked.txt
