# shellcheck shell=bash
# Installs the programs that the tests drive, and puts them on PATH. All but the system's own
# packages go in .tools.

# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

agents=(
    @anthropic-ai/claude-code@2.1.358
    @openai/codex@0.177.4
    @google/gemini-cli@0.72.0
    opencode-ai@1.19.5
)

prepare_tests() {
    export PATH=$venv/bin:$tools/bin:$tools/node_modules/.bin:$PATH:/usr/sbin
    unset PYTHONDONTWRITEBYTECODE # the tests start Python thousands of times
    prepare_basics

    local job jobs=() failed=
    if has micromamba; then
        install_project desktop,test &
        jobs+=($!)
    else
        install_project desktop,test
        install_micromamba
    fi
    { install_node && install_agents; } &
    jobs+=($!)
    {
        install_from_conda tmux-oldest tmux=3.2a tmux
        install_from_conda tmux-newest tmux tmux
        install_from_conda python-newest python python3
    } &
    jobs+=($!)
    # shellcheck disable=SC2046
    (install_packages $(missing_packages "$root"/packaging/packages/*.txt)) || failed=yes
    for job in "${jobs[@]}"; do wait "$job" || failed=yes; done
    [[ -z $failed ]] || exit 1
}

# install_from_conda NAME PACKAGE PROGRAM: puts that program on PATH as NAME.
install_from_conda() {
    [[ -x $tools/bin/$1 ]] && return
    say "Installing $2 from conda-forge into $tools/$1"
    logged "$1" micromamba create --yes --root-prefix "$tools/conda" --prefix "$tools/$1" \
        --override-channels --channel conda-forge "$2"
    ln -sf "../$1/bin/$3" "$tools/bin/$1"
}

# Neither PyPI nor Debian 12 has micromamba, but PyPI has a library that installs conda packages.
install_micromamba() {
    say "Installing micromamba from conda-forge into $tools/micromamba"
    logged micromamba python -m pip install py-rattler
    logged micromamba python -c '
import asyncio, sys, rattler
found = rattler.solve(["conda-forge"], ["micromamba"], virtual_packages=rattler.VirtualPackage.detect())
asyncio.run(rattler.install(asyncio.run(found), sys.argv[1]))' "$tools/micromamba"
    ln -sf ../micromamba/bin/micromamba "$tools/bin/micromamba"
}

install_node() {
    has npm && node -e 'process.exit(+(parseInt(process.versions.node) < 20))' && return
    install_from_conda node nodejs node
    ln -sf ../node/bin/npm "$tools/bin/npm"
    hash -r
}

install_agents() {
    is_done agents "${agents[*]}" && return
    say "Installing with npm into $tools: ${agents[*]}"
    # These two put their program in place with an install script.
    echo '{"allowScripts": {"@anthropic-ai/claude-code": true, "opencode-ai": true}}' \
        >"$tools/package.json"
    logged agents npm install --prefix "$tools" --no-audit --no-fund --save-exact "${agents[@]}"
    local program
    mkdir -p "$tools/home"
    for program in claude codex gemini opencode; do
        logged agents env -i HOME="$tools/home" PATH="$PATH" \
            "$tools/node_modules/.bin/$program" --version
    done
    mark_done agents "${agents[*]}"
}
