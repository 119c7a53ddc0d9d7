# Written from published descriptions of its headless mode; never run by the tests.
id: agy
name: Antigravity CLI
aliases: [antigravity]
command: agy
automatic: false
notice: Antigravity CLI is untested and may run the repository's hooks. Google has banned accounts for automating it; read its terms first.
vendor: google
protocols: [gemini]
args:
  always:
    - --input-format=stream-json
    - --output-format=stream-json
    - --model={{model}}
    - --add-dir={{root}}
    - --add-dir={{material_dir}}
    - --dangerously-skip-permissions
    # The step's own limit ends it.
    - --print-timeout=24h
env:
  GOOGLE_GEMINI_BASE_URL: "{{origin}}"
  GEMINI_API_KEY: "{{key}}"
files:
  .gemini/antigravity-cli/settings.json: '{"modelProvider": "gemini"}'
stdin: '{"event": "user", "message": {"content": {{prompt | json}}}}'
output:
  answer: { when: { event: result }, path: result.response }
  success: { when: { event: result, result.status: SUCCESS } }
  error: { when: { event: result }, path: result.error }
  usage:
    when: { event: result }
    input: result.usage.input_tokens
    cached_input: result.usage.cache_read_tokens
    output: result.usage.output_tokens
