# Completion of swbctl for bash.

_swbctl() {
    local words=() lines=() line word current
    # COMP_WORDS is split at "=" and ":", so the line is read afresh. read also undoes backslashes.
    # shellcheck disable=SC2162
    read -a words <<<"${COMP_LINE:0:COMP_POINT}_"
    current=${words[${#words[@]} - 1]%_}
    current=${current#[\"\']}
    while IFS= read -r line; do
        lines+=("$line")
    done < <("${words[0]/#\~/$HOME}" __complete "${words[@]:1:${#words[@]}-2}" "$current" 2>/dev/null)

    COMPREPLY=()
    for line in "${lines[@]:1}"; do
        printf -v word %q "${line%%$'\t'*}"
        COMPREPLY+=("$word")
    done
    if [[ ${#COMPREPLY[@]} == 0 ]]; then
        case ${lines[0]} in
            files) compopt -o default ;;
            folders) compopt -o dirnames ;;
        esac 2>/dev/null
    fi
}

complete -F _swbctl swbctl
