# shellcheck shell=bash
# What packaging/run and packaging/test share. It speaks on standard error, since standard output
# belongs to the program that they run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
tools=$root/.tools
mkdir -p "$tools/bin" "$tools/done" "$tools/logs"

say() { printf '%s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null; }

# logged NAME COMMAND...: runs it with a dot for each two seconds, and shows its output if it fails.
logged() {
    local log=$tools/logs/$1.log status=0 dots=
    shift
    if [[ -t 2 ]]; then
        while sleep 2 && kill -0 $$ 2>/dev/null; do printf . >&2; done >/dev/null &
        dots=$!
    fi
    "$@" </dev/null >"$log" 2>&1 || status=$?
    [[ -z $dots ]] || { kill "$dots"; printf '\r\033[K' >&2; }
    ((status == 0)) || { tail -n 30 "$log" >&2; fail "That failed. All its output is in $log."; }
}

# A step is done if it was last finished here, with these same inputs.
is_done() { [[ -f $tools/done/$1 && $(<"$tools/done/$1") == "$root $2" ]]; }
mark_done() { printf '%s' "$root $2" >"$tools/done/$1"; }

install_packages() {
    (($#)) || return 0
    has apt-get || fail "These are missing: $*. Install them, and run this again."
    local as_root=()
    if ((EUID == 0)); then
        say "Installing with apt-get: $*"
    else
        has sudo || fail "These are missing. As root, run: apt-get install $*"
        say "Installing with sudo apt-get: $*"
        sudo true || fail "Have an administrator run: apt-get install $*"
        as_root=(sudo)
    fi
    # One unreachable source fails the update, though the others may have all that is needed.
    logged apt "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive sh -c \
        'apt-get update; apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=300 "$@"' \
        sh "$@"
}

# Prints those of the packages named in these files that are not installed.
missing_packages() {
    has dpkg-query || return 0
    local package installed
    installed=$'\n'$(dpkg-query -W -f '${db:Status-Status} ${Package}\n')$'\n'
    # shellcheck disable=SC2013
    for package in $(sed 's/#.*//' "$@"); do
        [[ $installed == *$'\n'"installed $package"$'\n'* ]] || echo "$package"
    done
}

# Installs tmux, git and whatever makes a virtual environment, and then makes one.
prepare_basics() {
    local missing=() program python=
    for program in tmux git; do has "$program" || missing+=("$program"); done
    if [[ ! -x $venv/bin/python ]]; then
        for program in python3 python3.{20..11}; do
            if "$program" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
                python=$program
                break
            fi
        done
        [[ $python ]] || fail "Switchboard needs Python 3.11 or newer, and there is none on PATH."
        "$python" -c 'import ensurepip' 2>/dev/null || missing+=("$python-venv")
    fi
    install_packages "${missing[@]}"
    if [[ $python ]]; then
        rm -f "$tools"/done/python*
        logged python "$python" -m venv --without-pip "$venv"
    fi
}

# install_project [EXTRAS]
install_project() {
    local extras=${1:+[$1]} step=python${1:+-$1} inputs
    inputs=$(cksum <"$root/pyproject.toml")
    is_done "$step" "$inputs" && return
    say "Installing Switchboard$extras and its Python libraries into $venv"
    "$venv/bin/python" -c 'import pip' 2>/dev/null || logged python "$venv/bin/python" -m ensurepip
    logged python "$venv/bin/python" -m pip install --editable "$root$extras"
    logged bytecode "$venv/bin/python" -m compileall -q "$root"/{app,backend,cli,desktop}
    mark_done "$step" "$inputs"
}
