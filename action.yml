name: cli-switch
description: Route a coding task to an agent CLI, run it in a sandbox through your relay, and check the work.
branding:
  icon: shuffle
  color: blue

inputs:
  task:
    description: What to do. It reaches no shell and is never read as a flag, so it may hold anyone's text.
  skill:
    description: A skill to run, with the task as its input.
  args:
    description: More flags of `cli-switch run`, split at white space outside quotes. Nothing in them is expanded.
  api-key:
    description: The relay's key.
  base-url:
    description: The relay's URL.
  agent:
    description: Install this agent and use it. NAME@VERSION replaces the tested version.
  install-agents:
    description: Agents to install for the router to choose from, separated by commas. With no agent named, claude-code.
  sandbox:
    description: required, auto or off.
    default: required
  project-ref:
    description: The commit that project config, skills and instructions come from. On a pull request, its base.
  install-only:
    description: With `true`, put cli-switch and the agents on PATH, and run nothing.
    default: "false"

outputs:
  status:
    description: succeeded, no_changes, failed, or planned after a dry run.
    value: ${{ steps.run.outputs.status }}
  answer:
    description: The agent's final text.
    value: ${{ steps.run.outputs.answer }}
  output:
    description: The JSON that fits --output-schema.
    value: ${{ steps.run.outputs.output }}
  verdict:
    description: approve or request_changes, after a review. Never approve when the run failed.
    value: ${{ steps.run.outputs.verdict }}
  error-code:
    description: The error's code, when the run failed.
    value: ${{ steps.run.outputs.error-code }}
  patch-file:
    description: The patch, when something changed.
    value: ${{ steps.run.outputs.patch-file }}
  result-file:
    description: The whole JSON result.
    value: ${{ steps.run.outputs.result-file }}

runs:
  using: composite
  steps:
    - id: run
      shell: bash
      # With exec, a cancelled job's signal reaches cli-switch, which saves the patch.
      run: exec node "$GITHUB_ACTION_PATH/action/main.js"
      env:
        INPUT_TASK: ${{ inputs.task }}
        INPUT_SKILL: ${{ inputs.skill }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_API_KEY: ${{ inputs.api-key }}
        INPUT_BASE_URL: ${{ inputs.base-url }}
        INPUT_AGENT: ${{ inputs.agent }}
        INPUT_INSTALL_AGENTS: ${{ inputs.install-agents }}
        INPUT_SANDBOX: ${{ inputs.sandbox }}
        INPUT_PROJECT_REF: ${{ inputs.project-ref }}
        INPUT_INSTALL_ONLY: ${{ inputs.install-only }}
