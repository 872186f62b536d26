# At push time each commit is final, so an amended one is judged with all that it holds.
# Commits that the remote already has are left out: a rebase or merge brings in other people's.
# When a push includes the root commit, pre-commit gives a branch in place of a range.
- id: nowreck
  name: nowreck
  description: Checks each pushed commit message against its own commit.
  entry: |
    sh -c '
      commits=$(git rev-list --reverse --no-merges "${PRE_COMMIT_TO_REF:-${PRE_COMMIT_LOCAL_BRANCH:-HEAD}}" \
        --not $PRE_COMMIT_FROM_REF ${PRE_COMMIT_REMOTE_NAME:+"--remotes=$PRE_COMMIT_REMOTE_NAME"} --) || exit
      status=0
      for commit in $commits; do
        parent=$(git rev-parse --quiet --verify "$commit^" || git hash-object -t tree --stdin </dev/null)
        report=$(nowreck fix --commit-messages --compare "$parent..$commit" "$@") && continue
        status=1
        printf "%s\n" "$report"
      done
      exit $status
    ' nowreck
  language: rust
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: 3.2.0
