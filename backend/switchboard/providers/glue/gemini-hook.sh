# Adds what Gemini CLI's hooks lack, and passes them on. Usage: sh gemini-hook.sh STEP < event
folder=${0%/*}
exec 2>/dev/null
umask 077
event=$(cat)

note() { echo "$1" >"$folder/pulse.$$" && mv "$folder/pulse.$$" "$folder/pulse"; }

report() { # MODE, and whether to report only the session
    read -r turn <"$folder/turn"
    printf '{"pid":%s,"turn":"%s","binds":%s,"hook":%s}' "$PPID" "$turn" "$2" "$event" |
        /bin/sh "$folder/hook" "$1"
}

# A sub-agent's hooks and calls look like the main conversation's, which waits for it.
delegated() { set -- "$folder"/delegated.*; [ -e "$1" ]; }

case $1 in
start)
    echo "$GEMINI_SESSION_ID" >"$folder/session"
    report record true
    ;;
prompt)
    read -r session <"$folder/session"
    if [ "$session" != "$GEMINI_SESSION_ID" ]; then # /resume fires no hook of its own
        echo "$GEMINI_SESSION_ID" >"$folder/session"
        report record true
    fi
    rm -f "$folder"/delegated.*
    echo $$ >"$folder/turn"
    note busy
    report prompt false
    ;;
delegate)
    : >"$folder/delegated.$$"
    ;;
rejoin)
    set -- "$folder"/delegated.*
    rm -f "$1"
    ;;
jobs)
    case $event in *"Background PIDs: "* | *"moved to background (PID: "*)
        printf %s "$event" >"$folder/job.$$" && mv "$folder/job.$$" "$folder/job-$$"
        ;;
    esac
    ;;
guard)
    if delegated; then
        echo '{"decision": "deny", "reason": "Only the main conversation may call this tool."}'
    elif ! refusal=$(/bin/sh "$folder/hook" call 2>&1); then
        printf '{"decision": "deny", "reason": "%s"}' "$refusal"
    fi
    ;;
busy | waiting | idle)
    note "$1"
    report record false
    ;;
esac
exit 0
