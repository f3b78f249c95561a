# shellcheck shell=bash
# Completion for one of Epimesh's commands, under whose name this file is installed.
# The words come from that command's --help.

# Prints the left column of --help, an entry a line: "-n, -np N", "ps [--list] [JOB]".
_epimesh_entries() { # COMMAND
    "$1" --help 2>/dev/null | sed -nE '/^  [-a-z]/ { s/^  //; s/  .*//; p; }'
}

# Prints the options that its input names. --chip=e16|e64 gives two.
_epimesh_options() {
    grep -oE -- '(^|[ [])--?[[:alpha:]][[:alnum:]:-]*(=[a-z0-9]+(\|[a-z0-9]+)+)?' | tr -d ' [' |
        awk -F '[=|]' 'NF == 1; { for (i = 2; i <= NF; i++) print $1 "=" $i }'
}

_epimesh_complete() {
    local command=${1/#\~/$HOME} line=${COMP_LINE:0:COMP_POINT} choices='' entries
    local word=${line##*[[:space:]]} # bash's own ends at = and :
    entries=$(_epimesh_entries "$command")
    if grep -q '^[a-z]' <<<"$entries"; then # it has subcommands
        ((COMP_CWORD > 1)) || choices=$(grep -o '^[a-z][a-z-]*' <<<"$entries")
        entries=$(awk -v name="${COMP_WORDS[1]}" '$1 == name' <<<"$entries")$'\n--help'
    fi
    [[ $word == -* || $3 != --* ]] || word=$3=$word # an option's value, after a space
    if [[ $word == --check=* ]]; then
        choices=$("$command" --check list 2>/dev/null |
            awk '$2 != "fatal" { name = "--check=" $1; print name "=off", name "=warn", name "=stop" }')
    elif [[ $word == -* ]]; then
        choices=$(_epimesh_options <<<"$entries")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
    COMPREPLY=("${COMPREPLY[@]#"${word%"${word##*[=:]}"}"}")
}

complete -o default -F _epimesh_complete "${BASH_SOURCE[0]##*/}"
