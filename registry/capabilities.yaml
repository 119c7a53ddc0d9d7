# tiers: what the balanced strategy picks at each difficulty. guidance: told to the agent.
write_code:
  access: edit
  description: Add or change behaviour
  tiers: { easy: economy, medium: standard, hard: premium }
  guidance: Follow the conventions of the code around your change, and change no more than the task needs.
fix_error:
  access: edit
  description: Fix a bug or a failing build
  tiers: { easy: economy, medium: standard, hard: premium }
  guidance: Find the cause before you change anything, and fix the cause. Never weaken, skip or delete a test to make it pass.
refactor:
  access: edit
  description: Restructure code and keep its behaviour
  tiers: { easy: economy, medium: standard, hard: premium }
  guidance: Keep behaviour and public interfaces as they are unless the task says otherwise, and update every caller.
write_tests:
  access: edit
  description: Add or improve tests
  tiers: { easy: economy, medium: standard, hard: standard }
  guidance: Use the project's own test framework and layout. Each test must fail when the behaviour that it names breaks.
write_docs:
  access: edit
  description: Write documentation or comments
  tiers: { easy: economy, medium: economy, hard: standard }
  guidance: Check each statement against the code, and leave behaviour as it is.
review_code:
  access: read_only
  description: Review a change or a file, with findings and a verdict
  tiers: { easy: standard, medium: standard, hard: premium }
  guidance: Read the code around each change before you judge it. Report defects that you can point to, not matters of taste.
explain:
  access: read_only
  description: Answer a question about the code
  tiers: { easy: economy, medium: economy, hard: standard }
  guidance: Answer from the code, and name the files and lines that you rely on.
analyze:
  access: read_only
  description: Investigate, diagnose or plan
  tiers: { easy: economy, medium: standard, hard: premium }
  guidance: Lead with your conclusion, then the evidence. Say which parts you verified and which you infer.
run_tests:
  access: read_only
  description: Run the test command and report on it
  tiers: { easy: economy, medium: economy, hard: standard }
  guidance: The test command has been run for you and its output is below. Report what passed, what failed and the likely causes.
