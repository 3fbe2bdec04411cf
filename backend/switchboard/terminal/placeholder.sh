# Keeps a view alive while it has no agent to show. Arguments: its text, and the command for `n`.
text=$1
shift
draw() { printf '\033[H\033[2J\033[?25l\n%s' "$text"; }
trap draw WINCH
stty -icanon -echo -isig
draw
while key=$(dd bs=1 count=1 2>/dev/null && echo .); do
    case $key in
    .) exit ;;
    n. | '
.') "$@" >/dev/null 2>&1 ;;
    esac
done
