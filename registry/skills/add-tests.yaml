name: add-tests
description: Add tests that catch real regressions in a file, a feature or the latest change.
tags: [coverage, unit test, 单元测试, テスト追加, 테스트 추가]
capability: write_tests
inputs:
  input:
    description: what to test
    default: The uncommitted changes or, if there are none, the last commit.
prompt_template: |-
  Add tests for: {{input}}

  Read that code, its callers and the nearest existing tests. Use their framework, layout, helpers and naming, and add no dependency.

  List the behaviours that a caller relies on, and drop those that are already tested. Cover the rest, the costliest to break first: the main path, boundaries, bad input, and failures of what it depends on.

  - Test through the public interface, one behaviour to a test, with a name that states it.
  - Take expected values from the documentation or from reasoning, never from what the code happens to return.
  - Fake only what is slow or outside the process. No network, real clock, sleep or dependence on test order.
  - Run the new tests. For the main ones, break the code briefly to see them fail, then restore it.

  Leave the code under test as it was. If a test shows a real bug, do not assert the wrong behaviour: mark the test as an expected failure in the framework's own way, and report the bug first.

  End with the behaviours now covered, the command that you ran with its outcome, and what is still untested.
