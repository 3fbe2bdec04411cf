#compdef swbctl

_swbctl() {
    local -a lines offers
    local line missed=1
    lines=("${(@f)$(${~words[1]} __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
    compset -P 1 '--*='

    for line in "${(@)lines[2,-1]}"; do
        offers+=("${${line%%$'\t'*}//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}")
    done
    _describe swbctl offers && missed=0
    case $lines[1] in
        files) _files && missed=0 ;;
        folders) (( missed )) && _files -/ && missed=0 ;;
    esac
    return missed
}

# Loaded from $fpath, this file is the function's first call. Otherwise it is being sourced.
if [[ $funcstack[1] == _swbctl ]]; then
    _swbctl "$@"
else
    compdef _swbctl swbctl
fi
