# Written from Cursor's documentation; never run by the tests.
id: cursor
name: Cursor Agent
aliases: [cursor-agent]
command: cursor-agent
install: curl https://cursor.com/install -fsS | bash
automatic: false
notice: Cursor Agent is untested. It bypasses the relay, can read CURSOR_API_KEY, and may run the repository's Cursor hooks and MCP servers.
# It speaks only Cursor's own protocol.
protocols: []
login: { env: CURSOR_API_KEY }
models: { economy: auto, standard: auto, premium: auto }
args:
  always: [--print, --output-format, json, --trust, --model, "{{model}}"]
  edit: [--force]
  # Nobody has seen that this mode holds, so it is not relied on outside the sandbox.
  read_only_sandboxed: [--mode=ask]
output:
  answer: { when: { type: result }, path: result }
  success: { when: { type: result, is_error: "false" } }
  error: { when: { type: result, is_error: "true" }, path: result }
