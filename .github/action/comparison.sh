# shellcheck shell=bash
# Finds what an event changed, and fetches as much history as that takes.

# A field of the event, or nothing. On Windows, jq ends its lines with CRLF.
event() {
    jq --raw-output "$1 // empty" "$GITHUB_EVENT_PATH" | tr -d '\r'
}

# Whether both commits are here, with every commit that only one of them has.
has_history() {
    local commits cut_off
    commits=$(git rev-list "$1...$2" -- 2>/dev/null) || return 1
    cut_off=$(git rev-parse --git-path shallow)
    [[ ! -f $cut_off ]] || ! grep --quiet --fixed-strings --file "$cut_off" <<<"$commits"
}

fetch() {
    git fetch --quiet --no-tags --no-recurse-submodules origin "$@"
}

fetch_history() {
    local depth
    for depth in --depth=50 --depth=1000 --unshallow; do
        has_history "$1" "$2" && return
        # A depth would cut off a clone that is whole.
        [[ $(git rev-parse --is-shallow-repository) == true ]] || depth=--quiet
        fetch "$depth" "$1" "$2" || return 1
    done
}

# Sets `comparison` to what the second commit adds to the first.
compare_from() {
    fetch_history "$1" "$2" && git merge-base "$1" "$2" >/dev/null && comparison=$1...$2
}

compare_pull_request() {
    local base head parents
    base=$(event .pull_request.base.sha)
    head=$(event .pull_request.head.sha)
    # The event's base can lag behind the one that the checked-out merge commit was made from.
    parents=$(git cat-file commit HEAD | sed -n '/^$/q;s/^parent //p' | tr '\n' ' ')
    if [[ $parents == *" $head " ]]; then
        base=${parents%% *}
    fi
    compare_from "$base" "$head"
}

compare_push() {
    local before after main base
    before=$(event .before)
    after=$(event .after)
    main=refs/heads/$(event .repository.default_branch)
    # `before` is all zeros for a new branch, and may be gone after a forced push.
    if [[ $before == *[!0]* ]] && compare_from "$before" "$after"; then
        return
    fi
    if [[ $(event .ref) != "$main" ]]; then
        base=$(git ls-remote origin "$main" | cut -f 1) || return 1
        if [[ -n $base ]]; then
            compare_from "$base" "$after"
            return
        fi
    fi
    # A history that starts with this push.
    if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
        fetch --unshallow "$after" || return 1
    fi
    comparison=$(git hash-object -t tree --stdin </dev/null)..$after
}

find_comparison() {
    case $GITHUB_EVENT_NAME in
        pull_request | pull_request_target) compare_pull_request ;;
        merge_group) compare_from "$(event .merge_group.base_sha)" "$(event .merge_group.head_sha)" ;;
        push) compare_push ;;
        *) cannot_run "The event $GITHUB_EVENT_NAME names no change. Set the input 'compare'." ;;
    esac || cannot_run "Cannot find where this change starts. Check out with 'fetch-depth: 0', or set the input 'compare'."
}
