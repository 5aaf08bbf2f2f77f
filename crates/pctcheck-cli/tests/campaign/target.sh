# shellcheck shell=sh
# Stands in for a libFuzzer target. Each seed finds a crash of its own and keeps one input.
# Once a worker has begun more runs than its file `quota` says, a run waits.
for argument; do
    case $argument in
    -help=1) echo max_total_time >&2 && exit ;;
    -seed=*) seed=${argument#*=} ;;
    -exact_artifact_path=*) artifact=${argument#*=} ;;
    -*) ;;
    *) path=${path:-$argument} ;;
    esac
done
if [ -f "$path" ]; then
    seed=$(cat "$path")
else
    echo $$ >>"$HOME/begun"
    while [ -f "$HOME/quota" ] && [ "$(wc -l <"$HOME/begun")" -gt "$(cat "$HOME/quota")" ]; do sleep 0.2; done
    find "$path" -type f | wc -l | tr -d " " >>"$HOME/corpus-sizes"
    echo "$seed" >>"$HOME/finished"
    printf %s "$seed" >"$artifact"
    printf %s "$seed" >"$path/input-$seed"
fi
printf "thread 'main' panicked at seed/%s.rs:1:1:\nstat::number_of_executed_units: 10\n" "$seed" >&2
exit 77
