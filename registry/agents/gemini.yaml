id: gemini
name: Gemini CLI
aliases: [gemini-cli]
command: gemini
install: npm install -g @google/gemini-cli
tested_versions: ~0.72.0
adapter: gemini
vendor: google
protocols: [gemini]
features: [image, web, mcp, effort, resume]
# No setting keeps it from loading .gemini/.env.
project_config: [.gemini]
fitness:
  write_code: 0.75
  fix_error: 0.75
  refactor: 0.75
  write_tests: 0.75
  write_docs: 0.75
  review_code: 0.75
  explain: 0.75
  analyze: 0.75
  run_tests: 0.75
