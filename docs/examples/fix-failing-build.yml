name: Fix the build
on:
  workflow_run:
    workflows: [CI]
    types: [completed]
    branches: [main]

permissions: {}

jobs:
  # Runs the agent and the project's code. It cannot write to the repository.
  fix:
    # A fork's branch can be named main too, but only as a pull request.
    if: github.event.workflow_run.conclusion == 'failure' && github.event.workflow_run.event == 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 40
    permissions:
      actions: read
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.workflow_run.head_sha }}
          persist-credentials: false

      - run: npm ci

      - name: Get the failed log
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          RUN: ${{ github.event.workflow_run.id }}
        run: gh run view "$RUN" --log-failed | tail -n 1000 > "$RUNNER_TEMP/ci.log"

      - uses: OWNER/cli-switch@REF
        with:
          skill: fix-ci
          args: >-
            --context ${{ runner.temp }}/ci.log
            --verify "npm test"
            --require-changes
            --timeout 1800
            --patch-file ${{ runner.temp }}/fix/fix.patch
            --report markdown=${{ runner.temp }}/fix/report.md
          api-key: ${{ secrets.SWITCH_API_KEY }}
          base-url: ${{ vars.SWITCH_BASE_URL }}

      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: fix
          path: ${{ runner.temp }}/fix

  # Holds the write token. It runs nothing from the patch, and only after the tests passed.
  propose:
    needs: fix
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.workflow_run.head_sha }}

      - uses: actions/download-artifact@v7
        with:
          name: fix
          path: ${{ runner.temp }}/fix

      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BASE: ${{ github.event.workflow_run.head_branch }}
          BRANCH: cli-switch/fix-${{ github.run_id }}-${{ github.run_attempt }}
        run: |
          git switch --create "$BRANCH"
          git apply --index "$RUNNER_TEMP/fix/fix.patch"
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --message 'Fix the failing build'
          git push origin "$BRANCH"
          gh pr create --base "$BASE" --head "$BRANCH" --title 'Fix the failing build' --body-file "$RUNNER_TEMP/fix/report.md"
