# Set SWITCH_API_KEY (masked) and SWITCH_BASE_URL as CI/CD variables.
review:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    # Outside the checkout, whose .npmrc the merge request controls.
    - git clone --depth 1 --branch REF https://github.com/OWNER/cli-switch.git /opt/cli-switch
    - (cd /opt/cli-switch && npm ci --include=dev && npm install --global . @anthropic-ai/claude-code@2.1.358)
    - apt-get update -qq && apt-get install -y -qq bubblewrap
  script:
    - >-
      cli-switch skill run review-pr
      --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      --project-ref "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      --fail-on high --timeout 900 --no-stdin
      --report codequality=code-quality.json
      --report junit=junit.xml
      --report markdown=review.md
      -- "$CI_MERGE_REQUEST_TITLE"
  retry:
    max: 2
    exit_codes: 75
  artifacts:
    when: always
    paths: [review.md]
    reports:
      codequality: code-quality.json
      junit: junit.xml
