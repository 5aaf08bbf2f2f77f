#!/bin/sh
# Builds one libFuzzer target, or all of them, and prints the folder that holds the binaries.
set -eu
cd "$(dirname "$0")/.."
target=${CARGO_TARGET_DIR:-$PWD/target}
cargo fuzz build --sanitizer none --codegen-units 16 --target-dir "$target" "$@" >&2
echo "$target/$(rustc --print host-tuple)/release"
