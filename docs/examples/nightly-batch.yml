# Needs a batch file, .github/nightly-tasks.yaml. docs/batch.md has its format, and shows how to shard it.
name: Nightly batch
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  batch:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: OWNER/cli-switch@REF
        with:
          install-only: true
          install-agents: claude-code, codex

      # Each task's outcome appears in the job summary.
      - env:
          SWITCH_API_KEY: ${{ secrets.SWITCH_API_KEY }}
          SWITCH_BASE_URL: ${{ vars.SWITCH_BASE_URL }}
        run: >-
          cli-switch batch .github/nightly-tasks.yaml
          --out "$RUNNER_TEMP/results" --concurrency 4 --budget 20 --sandbox required

      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: results
          path: ${{ runner.temp }}/results
