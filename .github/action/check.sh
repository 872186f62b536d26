#!/usr/bin/env bash
# Runs each check that the inputs ask for, and exits with the worst status.
# What the event says reaches nowreck only through a file.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/comparison.sh"

# The job's log, also while a report is being redirected.
exec 3>&1

cannot_run() {
    local message=${1//%/%25}
    echo "::error title=nowreck could not run::${message//[$'\r\n']/ }" >&3
    exit 2
}

is_on() {
    case $2 in
        true | True | TRUE) return 0 ;;
        false | False | FALSE) return 1 ;;
        *) cannot_run "The input '$1' must be true or false." ;;
    esac
}

# Writes one report. A failed verdict is noted in `status`.
report() {
    local result=0
    nowreck fix --compare="$comparison" "$@" </dev/null 2>"$scratch/error" || result=$?
    ((result < 2)) || cannot_run "$(<"$scratch/error")"
    status=$((status | result))
}

# The first check accounts for the changes and the warnings. Later ones only look for false statements.
check() {
    local title=$1 glob
    local options=("$2")
    while read -r glob; do
        [[ -z $glob ]] || options+=(--exclude="$glob")
    done <<<"${INPUT_EXCLUDE//$'\r'/}"
    if ((++checks == 1)); then
        [[ -z $INPUT_FAIL_ON ]] || options+=(--fail-on="${INPUT_FAIL_ON// /}")
        if is_on strict "$INPUT_STRICT"; then options+=(--strict); fi
    fi

    echo "$title, against $comparison:"
    report "${options[@]}" --format=github >"$scratch/log"
    if ((checks == 1)); then
        cat "$scratch/log"
    else
        grep -Ev '^(::notice |nowreck: (No claim explains|Not analysed))' "$scratch/log" |
            awk '!/^::warning / || /title=UNVERIFIABLE/'
    fi
    printf '\n# %s\n\n' "$title" >>"$GITHUB_STEP_SUMMARY"
    report "${options[@]}" --format=markdown >>"$GITHUB_STEP_SUMMARY"
    [[ -z $INPUT_SARIF ]] || report "${options[@]}" --format=sarif >>"$scratch/sarif"
}

# Code Scanning takes one run from each tool, of up to 25,000 results.
write_sarif() {
    mkdir -p -- "$(dirname -- "$INPUT_SARIF")"
    jq --slurp '
        [.[1:][].runs[0].results[] | select(.level == "error")] as $later
        | .[0] | .runs[0].results |= ($later + .)[:25000]
    ' "$scratch/sarif" >"$INPUT_SARIF"
}

command -v jq >/dev/null || cannot_run "jq is missing. Install it in an earlier step."
git rev-parse --git-dir >/dev/null || cannot_run "There is no repository here. Run actions/checkout first."
if [[ $GITHUB_EVENT_NAME == push && $(event .deleted) == true ]]; then
    echo "This push deletes a branch, so there is nothing to check."
    exit
fi

scratch=$(mktemp -d "$RUNNER_TEMP/nowreck.XXXXXX")
comparison=$INPUT_COMPARE checks=0 status=0
[[ -n $comparison ]] || find_comparison

[[ -z $INPUT_CLAIMS ]] || check Claims --claims="$INPUT_CLAIMS"
if is_on description "$INPUT_DESCRIPTION" && [[ -n $(event .pull_request.head.sha) ]]; then
    event .pull_request.body >"$scratch/description"
    check Description --summary="@$scratch/description"
fi
if is_on commit-messages "$INPUT_COMMIT_MESSAGES"; then
    check "Commit messages" --commit-messages
fi
((checks > 0)) || check Changes --summary=

[[ -z $INPUT_SARIF ]] || write_sarif
exit "$status"
