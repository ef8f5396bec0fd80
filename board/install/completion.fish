# Completion for fish. The candidates come from `kmsprite __complete`.

function __kmsprite_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~/' "$HOME/" -- $words[1])
    command -q $program; or return
    set -l lines ($program __complete $words[2..] "$typed" 2>/dev/null)
    set -l option (string match -r -- '^--[^=]*=' "$typed")

    set -l candidates $lines[2..]
    if string match -q 'files*' -- $lines[1]
        # fish completes files for a command that it does not know.
        set -l value (string replace -r -- '^--[^=]*=' '' "$typed")
        set -a candidates (complete -C "__kmsprite_no_such_command $value")
    end
    string join \n -- "$option"$candidates
end

complete -c kmsprite -f -a '(__kmsprite_complete)'
