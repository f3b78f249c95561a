# shellcheck shell=bash disable=SC2154 # sourced after tap.sh
# What the tests of --race share.

marked_lines() { # FILE [FUNCTION]: the numbers of the lines marked RACE, once for each mark
    awk -v name="${2:-}" '/^CASE\(/ { inside = index($0, "(" name ")") }
        name == "" || inside { for (n = gsub(/ RACE/, ""); n > 0; n--) print NR }' "$1" | xargs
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
