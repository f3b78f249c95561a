# shellcheck shell=bash disable=SC2154 # sourced after tap.sh
# What the tests of --race share.

# FILE [CASE]: the numbers of the lines marked RACE, once for each mark. Outside a case, a mark is
# followed by the name of the case that it is for, by the first word of several, or by `all`.
marked_lines() {
    local name=${2:-}
    awk -v name="$name" -v word="${name%%_*}" '/^CASE\(/ { inside = index($0, "(" name ")") }
        /^}/ { inside = 0 }
        name == "" || inside { for (n = gsub(/ RACE/, ""); n > 0; n--) print NR }
        name != "" && $0 ~ " RACE (all|" name "|" word ") " { print NR }' "$1" | xargs
}

expect_race() { # NAME FILE [FUNCTION [REGEX]]: the report names just the marked lines
    local named
    named=$(sed -n "s/^  PE .* at ${2##*/}:\([0-9]*\)$/\1/p" err | sort -n | xargs)
    if [[ $named == "$(marked_lines "$2" "${3:-}")" ]]; then
        expect_status "$1" 122 '^epimesh: data race: ' "${4:-missing}"
    else
        fail "$1" "exit status $status; lines '$named', expected '$(marked_lines "$2" "${3:-}")'"
    fi
}

run_cases() { # PROGRAM LABEL [oshrun options]
    local name cure
    while read -r name cure; do
        launch -np "${pes:-4}" "${@:3}" "./$1" "$name" wrong </dev/null
        expect_race "$name is found, $2" "$here/$1.c" "$name" "$cure"
        passes "$name is silent when right, $2" -np "${pes:-4}" "${@:3}" "./$1" "$name" right </dev/null
    done < <(sed -n 's|^CASE(\(.*\)) /\* cure: \(.*\) \*/$|\1 \2|p' "$here/$1.c")
}
