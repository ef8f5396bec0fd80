# shellcheck shell=bash
# Completion for bash. The candidates come from `kmsprite __complete`.

_kmsprite() {
    # shellcheck disable=SC2034 # _init_completion sets all five
    local cur prev words cword split
    _init_completion -s || return

    local files extensions word
    {
        read -r files extensions
        [[ $files == files ]] && _filedir "${extensions:+@(${extensions// /|})}"
        while IFS=$'\t' read -r word _; do
            [[ $word == "$cur"* ]] && COMPREPLY+=("$word")
        done
    } < <("${words[0]/#\~\//$HOME/}" __complete "${words[@]:1:cword}" 2>/dev/null)
}

complete -F _kmsprite kmsprite
