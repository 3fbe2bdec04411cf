# An MCP server on standard input and output, for an agent in a container. Its copy lies in the
# launch's folder, and passes each line to the backend through a pair of pipes there.
folder=${0%/*}
pipes=$folder/tools-$$
mkfifo -m 600 "$pipes.out" "$pipes.in" || exit
# Opened for both reading and writing, they outlast a restart of the backend.
exec 3<>"$pipes.in" 4<>"$pipes.out"
trap 'kill $!' EXIT
trap exit HUP INT TERM
: >"$pipes.open"
echo 1<>"$folder/nudge"
cat <&4 &
cat >&3
