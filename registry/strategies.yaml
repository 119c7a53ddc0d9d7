# The same form as `strategies` in a config file.
balanced:
  description: The tier follows capability and difficulty.
low_cost:
  description: Starts at economy, and moves up a tier only when tests, review or validation fail.
  tier: economy
  escalate: true
high_quality:
  description: Premium, tests when a command is known, then a review by a different agent.
  tier: premium
  tests: true
  review: true
