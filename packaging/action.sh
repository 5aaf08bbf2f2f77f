#!/usr/bin/env bash
# The steps of action.yml. It uses the pctcheck that the project has installed, or else builds this one.
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
PATH=$PWD/node_modules/.bin:$PWD/.venv/bin:$PATH

case $1 in
key)
    command -v pctcheck >/dev/null && exit
    cd "$source"
    hash=$(find Cargo.* crates vectors -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
    echo "key=pctcheck-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$hash"
    ;;
build)
    cargo install --locked --path "$source/crates/pctcheck-cli" --root "$RUNNER_TEMP/pctcheck"
    ;;
check)
    PATH=$PATH:$RUNNER_TEMP/pctcheck/bin
    # xargs reads quotes, and expands nothing.
    xargs printf '%s\0' check --format github <<<"$ARGUMENTS" >"$RUNNER_TEMP/pctcheck-arguments"
    words=()
    while IFS= read -r -d '' word; do words+=("$word"); done <"$RUNNER_TEMP/pctcheck-arguments"
    exec pctcheck "${words[@]}"
    ;;
esac
