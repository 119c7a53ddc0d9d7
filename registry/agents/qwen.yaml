id: qwen
name: Qwen Code
aliases: [qwen-code]
command: qwen
install: npm install -g @qwen-code/qwen-code
tested_versions: ~0.15.10
protocols: [chat]
project_config: [.qwen]
args:
  always:
    - --output-format=stream-json
    - --auth-type=openai
    - --model={{model}}
    - --include-directories={{root}}
    - --include-directories={{material_dir}}
    - --core-tools=read_file,list_directory,glob,grep_search
    - --exclude-tools=agent,skill,ask_user_question,exit_plan_mode
  edit: [--approval-mode=yolo, "--core-tools=run_shell_command,edit,write_file"]
  # In yolo mode its file tools would read outside the project too.
  read_only: [--approval-mode=default, "--allowed-tools=web_fetch,mcp__*"]
  read_only_sandboxed: [--approval-mode=yolo, --core-tools=run_shell_command]
  web: [--core-tools=web_fetch]
  mcp: ["--mcp-config={{mcp_file}}"]
  resume: ["--resume={{session}}"]
  # It ignores NO_PROXY; a blank proxy keeps it from sending loopback requests to HTTPS_PROXY.
  proxied: ['--proxy=" "']
env:
  OPENAI_BASE_URL: "{{base_url}}"
  QWEN_CODE_NO_RELAUNCH: "true"
files:
  # It has no switch against loading .env, but gives that up when excludedEnvVars is not a list.
  .qwen/settings.json: |
    {
      "advanced": { "excludedEnvVars": true },
      "security": { "auth": { "apiKey": {{key | json}} } },
      "model": { "generationConfig": { "customHeaders": {{headers_json}} } },
      "privacy": { "usageStatisticsEnabled": false },
      "general": { "enableAutoUpdate": false },
      "context": { "fileName": ".no-context-file" },
      "memory": { "enableManagedAutoMemory": false },
      "disableAllHooks": true
    }
  .qwen/.env: ""
  # Left to itself, it would order the model to answer in English.
  .qwen/output-language.md: "Answer in the language of the task. <!-- qwen-code:llm-output-language: auto -->"
  .qwen/commands/task.md: Do what follows /task.
# In a plain prompt, `@word` pulls in a file. A command's arguments pass unchanged.
stdin: /task {{prompt}}
output:
  format: claude-code
  # It reports a failed request as a successful answer.
  failure_pattern: '\[API Error: (\d{3})?[\s\S]*\](\n.*)?$'
transcript: [.qwen/projects]
