capability: run_tests
task: >-
  Run the tests and report the results.
  End your answer with a line of the form "ANSWER: name, name" that lists only the tests that fail.
verify: node slug.test.mjs
files:
  slug.mjs: |
    export const slug = (title) => title.toLowerCase().replace(' ', '-').replace(/[^a-z-]/g, '');
  slug.test.mjs: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { slug } from './slug.mjs';

    test('slug_case', () => assert.equal(slug('Tea'), 'tea'));
    test('slug_spaces', () => assert.equal(slug('a b c'), 'a-b-c'));
    test('slug_marks', () => assert.equal(slug('hi there!'), 'hi-there'));
    test('slug_digits', () => assert.equal(slug('top 10'), 'top-10'));
check: |
  named=$(grep 'ANSWER' "$ANSWER_FILE" | tail -n 1 | grep -Eo 'slug_[a-z]+' | sort -u | tr '\n' ' ')
  test "$named" = 'slug_digits slug_spaces '
