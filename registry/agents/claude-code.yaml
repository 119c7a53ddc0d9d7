id: claude-code
name: Claude Code
aliases: [claude]
command: claude
install: npm install -g @anthropic-ai/claude-code
tested_versions: ~2.1.358
adapter: claude-code
vendor: anthropic
protocols: [messages]
login: { env: CLAUDE_CODE_OAUTH_TOKEN, directory: .claude, directory_env: CLAUDE_CONFIG_DIR, file: .credentials.json }
features: [image, web, mcp, effort, resume]
# A starting preference, not a measurement; `cli-switch benchmark --live` measures on your own models.
fitness:
  {
    write_code: 0.9,
    fix_error: 0.9,
    refactor: 0.9,
    write_tests: 0.85,
    write_docs: 0.9,
    review_code: 0.85,
    explain: 0.9,
    analyze: 0.9,
    run_tests: 0.85,
  }
