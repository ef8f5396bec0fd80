# Completion for fish. The commands and options come from the program's own --help.

function __kmsprite_uses --argument-names command
    set -l word (commandline -opc)[2]
    contains -- "$word" $__kmsprite_commands; or set word run
    test $word = $command
end

function __kmsprite_follows --argument-names word
    __kmsprite_uses ctl; and test (commandline -opc)[-1] = $word
end

function __kmsprite_add_options --argument-names command
    for line in (kmsprite $command --help)
        string match -qr -- \
            "^  (-(?<short>.), )?--(?<long>[a-z-]+)( (?<operand>'.*?'|\S+))? +(?<help>.*)" $line
        or continue
        set -l flags -l $long -d $help
        test -n "$short"; and set -a flags -s $short
        switch "$long:$operand"
            case 'format:*'
                set -a flags -xa 'xrgb8888 rgb565'
            case 'touch:*'
                set -a flags -xa 'swap-xy invert-x invert-y'
            case '*:FILE' '*:PATH'
                set -a flags -rF
            case '*|*'
                set -a flags -xa (string replace -a '|' ' ' $operand)
            case '*:'
            case '*'
                set -a flags -x
        end
        complete -c kmsprite -n "__kmsprite_uses $command" $flags
    end
end

set -g __kmsprite_commands
for line in (kmsprite --help)
    string match -qr -- '^  kmsprite \[?(?<command>[a-z]+).*  (?<help>[a-z].*)' $line; or continue
    set -a __kmsprite_commands $command
    complete -c kmsprite -n 'test (count (commandline -opc)) = 1' -a $command -d $help
    __kmsprite_add_options $command
end

set -l actions add remove count double halve show hide toggle text start stop pause resume \
    burst hud scene reload blank status screenshot quit
complete -c kmsprite -n '__kmsprite_uses probe; or __kmsprite_uses ctl' -f
complete -c kmsprite -n "__kmsprite_uses ctl; and not __fish_seen_subcommand_from $actions" -a "$actions"
complete -c kmsprite -n '__kmsprite_follows blank' -a 'on off'
complete -c kmsprite -n '__kmsprite_follows hud' -a 'lag time off'
complete -c kmsprite -n '__kmsprite_follows scene; or __kmsprite_follows screenshot' -F
