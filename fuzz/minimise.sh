#!/bin/sh
# Rewrites corpus/TARGET with the fewest inputs that cover the same edges as it and fuzz/corpus/TARGET do.
# Files whose names are not hashes stay.
set -eu
cd "$(dirname "$0")/.."
binaries=$(fuzz/build.sh)
for dictionary in corpus/*.dict; do
    target=$(basename "$dictionary" .dict)
    merged=$(mktemp -d)
    mkdir -p "fuzz/corpus/$target"
    "$binaries/$target" -set_cover_merge=1 -use_counters=0 "$merged" "corpus/$target" "fuzz/corpus/$target" 2>/dev/null
    find "corpus/$target" -type f | grep -E '/[0-9a-f]{40}$' | xargs rm -f
    mv "$merged"/* "corpus/$target"
    rmdir "$merged"
    echo "$target: $(find "corpus/$target" -type f | wc -l) files"
done
