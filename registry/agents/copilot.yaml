id: copilot
name: Copilot CLI
command: copilot
native: { package: "@github/copilot", path: copilot }
install: npm install -g @github/copilot
tested_versions: ~1.0.102
protocols: [chat]
args:
  always:
    - --output-format=json
    - --model={{model}}
    - --allow-all-tools
    - --no-custom-instructions
    - --no-ask-user
    - --no-auto-update
    - --disable-builtin-mcps
    - --excluded-tools=skill,task,read_agent,write_agent,list_agents,session_store_sql,fetch_copilot_cli_documentation
    - --add-dir={{material_dir}}
  edit: [--allow-all-paths, --allow-all-urls]
  read_only: [--deny-tool=shell, --deny-tool=write]
  read_only_sandboxed: [--allow-all-paths, --allow-all-urls, --deny-tool=write]
  effort: ["--reasoning-effort={{effort}}"]
  image: ["--attachment={{image}}"]
  mcp: ["--additional-mcp-config=@{{mcp_file}}"]
  resume: ["--resume={{session}}"]
env:
  COPILOT_OFFLINE: "true"
  COPILOT_PROVIDER_BASE_URL: "{{base_url}}"
  COPILOT_PROVIDER_API_KEY_COMMAND: cat "{{key_file}}"
  COPILOT_PROVIDER_HEADERS: "{{headers}}"
output:
  answer: { when: { type: assistant.message }, path: data.content }
  success: { when: { type: result, exitCode: "0" } }
  error: { when: { type: session.error }, path: data.message, status: data.statusCode }
  session: { when: { type: result }, path: sessionId }
  tool_use: { when: { type: tool.execution_start }, id: data.toolCallId, tool: data.toolName, input: data.arguments }
  tool_result:
    {
      when: { type: tool.execution_complete },
      id: data.toolCallId,
      output: data.result.content,
      error: data.error.message,
    }
transcript: [.copilot/session-state]
