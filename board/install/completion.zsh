#compdef kmsprite
# Completion for zsh. The candidates come from `kmsprite __complete`.

local -a lines files candidates
local result=1
lines=(${(f)"$(${~words[1]} __complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
files=(${=lines[1]})
candidates=(${${${lines[2,-1]}//:/\\:}/$'\t'/:})

compset -P 1 '--[^=]#='
_describe argument candidates && result=0
if (($#files > 1)); then
    _files -g "*.(#i)(${(j:|:)files[2,-1]})(-.)" && result=0
elif [[ $files == files ]]; then
    _files && result=0
fi
return result
