# Completion of swbctl for fish.

function __swbctl_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l token (commandline --current-token --cut-at-cursor)
    set -l current (string unescape -- "$token")
    set -l lines (swbctl __complete $words[2..] "$current" 2>/dev/null)
    set -l flag (string match --regex -- '^--[^=]*=' "$token")
    set -l path (string replace --regex -- '^--[^=]*=' '' "$token")

    set -l offers $lines[2..]
    switch "$lines[1]"
        case files
            set --append offers (__fish_complete_path "$path")
        case folders
            set --append offers (__fish_complete_directories "$path")
    end
    string join \n -- "$flag"$offers
end

complete --command swbctl --no-files --arguments '(__swbctl_complete)'
