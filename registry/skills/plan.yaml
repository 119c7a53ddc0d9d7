name: plan
description: Study the code and write an implementation plan, changing nothing.
tags: [design, approach, architecture, 计划, 方案, 设计, 計画, 設計, 계획, 설계]
capability: analyze
tier: premium
inputs:
  input:
    description: what to build or change
prompt_template: |-
  Plan this work, without carrying it out: {{input}}

  Read the code that it touches, its callers and its tests, and look for something similar that the project already does. Name only files and functions that you have seen, and mark new ones as new.

  Write for an engineer who has only your plan, in Markdown, no longer than the work deserves:
  1. Goal: what will be true when it is done, and what is left out.
  2. Today: how the code concerned works now, with paths.
  3. Approach: the simplest one that meets the goal, what it reuses, and why it beats the best alternative.
  4. Steps, in order, each small enough for one commit that leaves the project working: the files, the change, and the test or command that proves it.
  5. Risks: callers, stored data and deployments that could break, and how to go back.
  6. Open questions: only those that would change the plan, each with the answer that you assumed.

  If the work is already done, or rests on a mistaken belief about the code, say that first.
