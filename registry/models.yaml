# List prices in USD per million tokens. A cache write costs 1.25 times input unless a price says otherwise.
as_of: 2027-01
prices:
  # Derived from the cost that Claude Code reports.
  claude-haiku-5-5: { input: 0.10, cached_input: 0.01, output: 0.50 }
  claude-sonnet-5-6: { input: 2, cached_input: 0.10, output: 10 }
  claude-opus-5-6: { input: 4, cached_input: 0.20, output: 20 }
  claude-fable-5-2: { input: 8, cached_input: 0.20, output: 40 }
  # From the vendor's price list.
  gpt-6-luna: { input: 0.10, cached_input: 0.01, output: 0.50 }
  gpt-6.1-terra: { input: 1, cached_input: 0.05, output: 5 }
  gpt-6.2-sol: { input: 2, cached_input: 0.10, output: 10 }
  # From secondary sources only.
  gpt-6.3-astra: { input: 8, cached_input: 0.40, output: 40 }
  gemini-3.5-flash-lite: { input: 0.30, cached_input: 0.03, output: 2.50 }
  gemini-3.8-flash: { input: 1.50, cached_input: 0.15, output: 7.50 }
  gemini-4-neon: { input: 3, cached_input: 0.15, output: 15 }
  gemini-4-argon: { input: 4, cached_input: 0.20, output: 20 }
