name: nowreck
description: Checks what a pull request, its commits or a coding agent said against what really changed.
branding:
  icon: check-circle
  color: green

inputs:
  description:
    description: Whether to check the description of the pull request.
    default: "true"
  commit-messages:
    description: Whether to check each commit message against its own commit.
    default: "false"
  claims:
    description: Claims as JSON, or @FILE.
    default: ""
  fail-on:
    description: >-
      What fails the step: any of contradicted, unverifiable, unexplained and warning, with commas.
      The default is the first three with claims, and contradicted without.
    default: ""
  strict:
    description: Whether every change needs a claim of its own.
    default: "false"
  exclude:
    description: Globs of paths to leave out, one on each line.
    default: ""
  compare:
    description: What to compare, as for `nowreck fix --compare`. The default follows from the event.
    default: ""
  sarif:
    description: Where to write a SARIF report. By default none is written.
    default: ""

runs:
  using: composite
  steps:
    - name: Install nowreck
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"
    - name: Check the change
      shell: bash
      env:
        INPUT_DESCRIPTION: ${{ inputs.description }}
        INPUT_COMMIT_MESSAGES: ${{ inputs.commit-messages }}
        INPUT_CLAIMS: ${{ inputs.claims }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_COMPARE: ${{ inputs.compare }}
        INPUT_SARIF: ${{ inputs.sarif }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/check.sh"
