# shellcheck shell=sh
# ssh as rsync and GNU parallel call it: with the user's configuration, from the user's folder, and never asking.
cd "$PCTCHECK_SSH_FOLDER" || exit 255
[ -z "$PCTCHECK_SSH_CONFIG" ] || set -- -F "$PCTCHECK_SSH_CONFIG" "$@"
# A jump host's ssh does not inherit BatchMode.
export SSH_ASKPASS=false SSH_ASKPASS_REQUIRE=force
exec ssh -T -a -x -o BatchMode=yes -o ClearAllForwardings=yes -o RemoteCommand=none \
    -o ConnectTimeout=20 -o ServerAliveInterval=15 "$@"
