# The hook of one launch; its copy lies in that launch's folder. Usage: sh hook MODE < event
# It never fails, and needs no backend: the journal keeps the event until one has stored it.
folder=${0%/*}
umask 077

if [ "$1" = wait ]; then
    # Blocks until the backend has a sentence for the agent. One waiter is enough.
    if read -r other 2>/dev/null <"$folder/waiter" && kill -0 "$other" 2>/dev/null; then exit 0; fi
    [ -p "$folder/wake" ] || exit 0
    exec 3<>"$folder/wake"
    echo $$ >"$folder/waiter"
    echo 1<>"$folder/nudge"
    # A new backend repeats what the last may not have sent, so each control turn is taken once.
    while read -r turn sentence <&3 && [ -e "$folder/woken-$turn" ]; do :; done
    [ -n "$sentence" ] || exit 0
    : >"$folder/woken-$turn"
    : >"$folder/waiter"
    echo "$sentence" >&2
    exit 2
fi

run=$folder/../../run
backend_lives() { # one that nobody has reaped still takes a signal, but has no folder
    read -r backend <"$run/pid" && kill -0 "$backend" &&
        { [ -e "/proc/$backend/cwd" ] || [ ! -d /proc/self ]; }
} 2>/dev/null

if [ "$1" = call ]; then
    # An agent whose calls are refused gives up on the server, so none is made while it is away.
    tries=0
    until [ ! -d "$run" ] || { backend_lives && [ ! -e "$folder/unserved" ]; }; do
        if [ -e "$run/stopped" ] || [ $((tries += 1)) -gt 100 ]; then
            echo "Switchboard is not answering. Ask the user to run \`swbctl status\`." >&2
            exit 2
        fi
        sleep 0.1
    done
    exit 0
fi

exec 2>/dev/null
[ -p "$folder/nudge" ] || exit 0
name=$$
while [ -e "$folder/events/$name" ]; do name=${name}0; done
cat >"$folder/events/$name" && echo "$name $PPID" >>"$folder/journal"
echo 1<>"$folder/nudge"

if ! backend_lives && [ -e "$run/revive" ]; then
    /bin/sh "$run/revive" </dev/null >/dev/null &
fi

# The backend holds the gate until this launch has been given its tools.
[ "$1" != record ] && [ -p "$folder/gate" ] && [ ! -e "$run/stopped" ] && read -r _ <"$folder/gate"
case $1 in
start)
    [ -s "$folder/greeting" ] && cat "$folder/greeting"
    ;;
prompt)
    [ -e "$folder/gate-opened" ] && sleep 0.15
    [ -s "$folder/context" ] && cat "$folder/context"
    ;;
esac
exit 0
