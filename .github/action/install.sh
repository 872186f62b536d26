#!/usr/bin/env bash
# Puts this version of nowreck on the PATH of later steps: the release binary, or else a build.
set -euo pipefail

version=$(sed -n '/^version = /{s/^[^"]*"\([^"]*\)".*/\1/p;q;}' "$GITHUB_ACTION_PATH/Cargo.toml")
root=$RUNNER_TEMP/nowreck-$version

release_target() {
    case $RUNNER_OS-$RUNNER_ARCH in
        Linux-X64) echo x86_64-unknown-linux-gnu ;;
        Linux-ARM64) echo aarch64-unknown-linux-gnu ;;
        macOS-X64) echo x86_64-apple-darwin ;;
        macOS-ARM64) echo aarch64-apple-darwin ;;
        Windows-X64) echo x86_64-pc-windows-msvc ;;
        *) return 1 ;;
    esac
}

download() {
    curl --fail --silent --show-error --location --retry 3 --output "$1" \
        "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version/$1"
}

sha256() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

install_release() {
    local archive
    # With `uses: ./` the action has no repository, and its own source is what was asked for.
    [[ -n $ACTION_REPOSITORY ]] || return 1
    archive=nowreck-$(release_target).tar.gz || return 1
    download "$archive" && download SHA256SUMS || return 1
    if ! grep --quiet "^$(sha256 <"$archive") [ *]$archive\$" SHA256SUMS; then
        echo "::error title=nowreck::$archive does not match its checksum, so it was not run. Run the job again."
        exit 2
    fi
    tar -xzf "$archive" -C bin && bin/nowreck --version
}

build() {
    if ! command -v cargo >/dev/null; then
        echo "::error title=nowreck::No release binary of $version runs here. Install Rust in an earlier step to build it."
        exit 2
    fi
    echo "Building nowreck $version from source."
    cargo install --locked --force --path "$GITHUB_ACTION_PATH" --root . --target-dir target
}

# Outside the workspace, the checked project's toolchain file and Cargo settings do not apply.
mkdir -p "$root/bin"
cd "$root"
install_release || build
echo "$root/bin" >>"$GITHUB_PATH"
