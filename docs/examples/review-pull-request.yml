name: Review
on: pull_request

permissions: {}

concurrency:
  group: review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    # A pull request from a fork gets no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          # The head, not the merge commit, so that line numbers match the diff.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      - id: review
        uses: OWNER/cli-switch@REF
        with:
          skill: review-pr
          task: ${{ github.event.pull_request.title }}
          args: >-
            --base ${{ github.event.pull_request.base.sha }}
            --fail-on high
            --timeout 900
            --report markdown=${{ runner.temp }}/review.md
          api-key: ${{ secrets.SWITCH_API_KEY }}
          base-url: ${{ vars.SWITCH_BASE_URL }}

      - name: Comment
        if: ${{ !cancelled() && steps.review.outputs.verdict != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/review.md" --edit-last --create-if-none
