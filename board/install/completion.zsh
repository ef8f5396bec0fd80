#compdef kmsprite
# Completion for zsh. The commands and options come from the program's own --help.

local program=${~words[1]} command=run line name operand values
local -a subcommands specs match mbegin mend

for line in ${(f)"$(_call_program commands ${(q)program} --help)"}; do
    [[ $line =~ '^  kmsprite \[?([a-z]+).*  ([a-z].*)' ]] && subcommands+=("$match[1]:$match[2]")
done
if ((CURRENT > 2 && ${subcommands[(I)${(b)words[2]}:*]})); then
    command=$words[2]
    shift words
    ((CURRENT--))
elif ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then
    _describe command subcommands
fi

for line in ${(f)"$(_call_program options ${(q)program} $command --help)"}; do
    [[ $line =~ "^  ((-.), )?(--[a-z-]+)( ('[^']*'|[^ ]+))? +(.*)" ]] || continue
    operand=$match[5]
    case $match[3]:$operand in
    --format:*) values='(xrgb8888 rgb565)' ;;
    --touch:*) values='_sequence compadd - swap-xy invert-x invert-y' ;;
    *:FILE | *:PATH) values=_files ;;
    *\|*) values="(${operand//|/ })" ;;
    *) values=' ' ;;
    esac
    for name in $match[2] $match[3]; do
        specs+=("*$name${operand:+=}[$match[6]]${operand:+:$operand:$values}")
    done
done

case $command in
probe) ;;
ctl)
    specs+=('1:action:(add remove count double halve show hide toggle text start stop pause resume
                       burst hud scene reload blank status screenshot quit)')
    case $words[CURRENT-1] in
    blank) specs+=('2:switch:(on off)') ;;
    hud) specs+=('2:mode:(lag time off)') ;;
    scene | screenshot) specs+=('2:file:_files') ;;
    esac
    ;;
*) specs+=('*:scene:_files -g "*.(#i)(ini|png|jpg|jpeg|gif|bmp)(-.)"') ;;
esac
_arguments $specs
