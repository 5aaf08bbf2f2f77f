#!/bin/sh
# Usage: fuzz/run.sh [SECONDS [TARGET...]]
# Runs each libFuzzer target from its committed corpus and dictionary. New inputs go to fuzz/corpus/ and
# failing ones to fuzz/artifacts/. SEED=0 takes a random seed.
set -eu
cd "$(dirname "$0")/.."
seconds=${1:-5}
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- codec parsers round_trips differential
binaries=$(fuzz/build.sh)
status=0
for target; do
    mkdir -p "fuzz/corpus/$target" "fuzz/artifacts/$target"
    log=fuzz/artifacts/$target.log
    if "$binaries/$target" "fuzz/corpus/$target" "corpus/$target" -dict="corpus/$target.dict" -seed="${SEED:-1}" \
        -max_total_time="$seconds" -timeout=20 -artifact_prefix="fuzz/artifacts/$target/" 2>"$log"; then
        echo "$target: $(tail -n 1 "$log")"
    else
        tail -n 40 "$log"
        echo "$target: FAILED, see $log"
        status=1
    fi
done
exit $status
