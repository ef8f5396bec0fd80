# shellcheck shell=bash
# Completion for bash. The commands and options come from the program's own --help.

_kmsprite() {
    local cur prev words cword
    _init_completion -s || return

    local program=${words[0]/#\~\//$HOME/} commands command=run choices=
    commands=$("$program" --help 2>/dev/null | sed -nE 's/^  kmsprite \[?([a-z]+).*/\1/p')
    ((cword > 1)) && [[ $'\n'$commands$'\n' == *$'\n'"${words[1]}"$'\n'* ]] && command=${words[1]}

    local name operand options=()
    local -A operands=()
    while read -r name operand; do
        options+=("$name")
        operands[$name]=$operand
    done < <("$program" "$command" --help 2>/dev/null |
        sed -nE 's/^  (-., )?(--[a-z-]+)( [^ ]+)?.*/\2\3/p')

    [[ $prev == -o ]] && prev=--output
    operand=${operands[${prev:-none}]:-}
    case $prev:$operand in
    --format:?*) choices="xrgb8888 rgb565" ;;
    --touch:?*) choices="swap-xy invert-x invert-y" ;;
    *:FILE | *:PATH) _filedir ;;
    *:*\|*) choices=${operand//|/ } ;;
    *:?*) ;;
    *)
        if [[ $cur == -* ]]; then
            choices=${options[*]}
        elif [[ $command == ctl ]]; then
            _kmsprite_action
        elif [[ $command != probe ]]; then
            _filedir '@(ini|png|jp?(e)g|gif|bmp)'
            ((cword == 1)) && choices=$commands
        fi
        ;;
    esac
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$choices" -- "$cur")
}

# Sets the caller's choices.
_kmsprite_action() {
    case $prev in
    blank) choices="on off" ;;
    hud) choices="lag time off" ;;
    scene | screenshot) _filedir ;;
    *)
        [[ $prev == ctl || $prev == --socket=* || ${words[cword - 2]} == --socket ]] &&
            choices="add remove count double halve show hide toggle text start stop pause resume
                     burst hud scene reload blank status screenshot quit"
        ;;
    esac
}

complete -F _kmsprite kmsprite
