#!/bin/sh
# Profiles only tree-sitter's parser, which all grammars share. The two builds have different folders,
# so the profile gets a name that does not depend on them.
if [ "$CARGO_PKG_NAME" = tree-sitter ]; then
    # shellcheck disable=SC2086
    exec gcc "$@" $C_PROFILE -dumpdir "$PROFILES/" -dumpbase parser
fi
exec gcc "$@"
