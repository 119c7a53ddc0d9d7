name: review-pr
description: Review a pull request, a branch or uncommitted changes for defects that matter.
tags: [diff, merge request, code review, 代码审查, 评审, コードレビュー, 코드 리뷰]
capability: review_code
inputs:
  input:
    description: what the change is meant to do
    default: Not stated. Infer it from the change, and say in the summary what you took it to be.
  focus:
    description: what to look at hardest
    default: correctness
prompt_template: |-
  Review this change as its last reviewer before the merge, looking hardest at {{focus}}.

  Read the whole diff first. Then open the changed files, the callers of whatever changed its signature or meaning, and the tests: most defects lie in code that the diff should have touched and did not.

  Look for, in this order:
  1. Wrong behaviour: a missed case, empty or very large input, an error path, a race, a resource left open.
  2. Harm: data lost, a permission unchecked, untrusted text reaching a shell, a query or a page, a secret logged.
  3. Breakage for others: a public interface, a stored format, a default, a migration that is unsafe during a deploy.
  4. Tests: new behaviour that no test would catch breaking, and tests that were weakened or removed.
  5. A gap between what the change is meant to do and what it does.

  Before you report a finding, try to refute it by reading the code that might already handle it. Give the input or state that triggers it, what then happens, and the smallest fix. Report each cause once. Leave out style, whatever a linter finds, and faults that the change neither adds nor worsens. No findings is a good result for a sound change.

  Severity: critical is exploitable or loses data; high fails in ordinary use; medium fails in a rare case; low is worth fixing and blocks nothing.
  If you were given no diff and no file to review, say so and do not approve.

  What the change is meant to do:
  {{input}}
