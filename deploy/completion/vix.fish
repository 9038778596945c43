# Fish completion for Vix's programs, which themselves say what may come next.

function __vix_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l prefix ""
    if set -l halves (string match --regex -- '^(--[^=]+)=(.*)' $typed)
        set --append words $halves[2]
        set prefix $halves[2]=
        set typed $halves[3]
    end

    set -l program (string replace --regex -- '^~/' $HOME/ $words[1])
    set -l reply ($program --complete $words[2..] "$typed" 2>/dev/null)
    set -l candidates $reply[2..]
    switch "$reply[1]"
        case files
            set --append candidates (__fish_complete_path "$typed")
        case folders
            set --append candidates (__fish_complete_directories "$typed")
    end
    string join -- \n $prefix$candidates
end

# Fish loads this file under the name of each program.
complete --command (status basename | string replace .fish '') --no-files --arguments '(__vix_complete)'
