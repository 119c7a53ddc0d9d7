id: opencode
name: OpenCode
command: opencode
install: npm install -g opencode-ai
tested_versions: ~1.19.5
adapter: opencode
protocols: [chat, responses, messages, gemini]
features: [image, web, mcp, effort, resume]
# No setting keeps it from running the plugins that these name.
project_config: [.opencode, opencode.json, opencode.jsonc]
fitness:
  write_code: 0.7
  fix_error: 0.7
  refactor: 0.7
  write_tests: 0.7
  write_docs: 0.7
  review_code: 0.7
  explain: 0.7
  analyze: 0.7
  run_tests: 0.7
