#!/bin/sh
# Rewrites fuzz/baseline.json with what `pctcheck check` finds in the third-party crates today.
set -eu
cd "$(dirname "$0")/.."
cargo run --quiet --features ada -- list subjects --format json | sed -n '/"language": "rust"/s/.*"name": "\([^"]*\)".*/\1/p' |
    grep -v '^reference/' | xargs cargo run --quiet --features ada -- check --baseline fuzz/baseline.json --update-baseline
