id: codex
name: Codex
command: codex
native: { package: "@openai/codex", path: vendor/*/bin/codex }
install: npm install -g @openai/codex
tested_versions: ~0.177.4
adapter: codex
vendor: openai
protocols: [responses]
login: { directory: .codex, directory_env: CODEX_HOME, file: auth.json }
features: [image, web, mcp, effort, resume]
fitness:
  {
    write_code: 0.85,
    fix_error: 0.85,
    refactor: 0.85,
    write_tests: 0.9,
    write_docs: 0.8,
    review_code: 0.9,
    explain: 0.8,
    analyze: 0.85,
    run_tests: 0.8,
  }
