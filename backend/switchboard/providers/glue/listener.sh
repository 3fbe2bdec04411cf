# Gets a copy of a pane's output from tmux, and keeps one word in `output`: busy, idle, or
# waiting after a bell. It keeps none of the output, and sleeps while there is none.
# Usage: sh listener.sh TMUX SOCKET PANE
folder=${0%/*} tmux=$1 socket=$2 pane=$3
exec 3<&0 2>/dev/null
export LC_ALL=C
umask 077

say() {
    [ "$1" = "$said" ] && return
    said=$1
    echo "$1" >"$folder/output.new" && mv "$folder/output.new" "$folder/output" &&
        echo 1<>"$folder/nudge"
}

# What comes in the next half second, after $1. A BEL that ends a title is not a bell.
sample() {
    { printf %s "$1"; cat <&3 & sleep 0.5; kill $!; printf .; } | awk '
        BEGIN { RS = "\007" }
        NR > 1 && !in_title { bell = 1 }
        { bytes += length + 1; in_title = /\033\][^\033]*$/ }
        END { print bell ? "bell" : (bytes > 2 ? "output" : "nothing") }'
}

look() {
    "$tmux" -S "$socket" display-message -p -t "$pane" \
        '#{session_activity} #{pane_width}x#{pane_height} #{history_size},#{cursor_y}'
}

# Not the echo of typing on one line, and not a redraw after a resize.
is_work() {
    set -- $(look) $quiet
    [ "$2" = "$5" ] && { [ "$3" != "$6" ] || [ $(($(date +%s) - $1)) -gt 1 ]; }
}

[ -s "$folder/session" ] && /bin/sh "$folder/hook" record <"$folder/session"
quiet=$(look)
while first=$(dd bs=1 count=1 <&3 | tr '\000\n' ..) && [ -n "$first" ]; do
    silent=0 rung=0
    is_work && say busy
    while [ $silent -lt 4 ]; do
        case $(sample "$first") in
        bell) silent=0 rung=2 ;;
        output)
            silent=0
            [ $rung -gt 0 ] && rung=$((rung - 1)) # a prompt may follow the bell
            if [ "$said" != busy ]; then
                if is_work; then say busy; elif [ $rung = 0 ]; then say idle; fi
                quiet=$(look)
            fi
            ;;
        *)
            silent=$((silent + 1))
            [ $rung -gt 0 ] || [ "$said" != busy ] && break
            ;;
        esac
        first=
    done
    quiet=$(look)
    if [ $rung -gt 0 ]; then say waiting; else say idle; fi
done
