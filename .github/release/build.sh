#!/usr/bin/env bash
# Builds target/TARGET/release/nowreck with profile-guided optimisation, trained on this repository's
# own history. It needs GCC 11 or later, and the llvm-profdata of the compiler: `rustup component add llvm-tools`.
set -euo pipefail
cd "$(dirname "$0")/../.."

target=${1:?the target, which this machine must be able to run}
binary=${CARGO_TARGET_DIR:-target}/$target/release/nowreck
tools=$(rustc --print target-libdir)/../bin
PROFILES=$(mktemp -d)
trap 'rm -rf "$PROFILES"' EXIT
export PROFILES CC=$PWD/.github/release/cc.sh

build() {
    C_PROFILE=$1 RUSTFLAGS=$2 cargo build --release --locked --target "$target"
}

train() {
    local commits commit
    commits=$(git rev-list --no-merges --min-parents=1 --max-count=200 HEAD)
    for commit in $commits; do
        # A change without claims exits 1.
        "$binary" fix --compare "$commit~..$commit" --json >/dev/null || test $? = 1
    done
}

build "-fprofile-generate -fprofile-update=atomic" "-Cprofile-generate=$PROFILES -Clink-arg=-lgcov"
train
PATH=$tools:$PATH llvm-profdata merge --output "$PROFILES/rust.profdata" "$PROFILES"/*.profraw
build "-fprofile-use -fprofile-partial-training" "-Cprofile-use=$PROFILES/rust.profdata"
