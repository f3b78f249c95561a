# shellcheck shell=bash disable=SC2154
# Transcripts of diagnostics. In NAME.txt, a line "$ SCENARIO STATUS [oshrun options]" runs that
# scenario of NAME.c, and the lines up to the next blank one are its whole standard error. There, a
# source line that ends in the comment "// word" is called <word>, whatever its number. Where any
# of several PEs may be the one to report, the heading says "<any PE>".

name_lines() { # PROGRAM: filters a report
    local script
    script=$(grep -n '// [a-z]*$' "$here/$1".c* "$here/scenario.h" |
        sed -E 's|.*/([a-z]+\.[ch]+):([0-9]+):.*// ([a-z]+)$|s/\\b\1:\2\\b/<\3>/g|')
    sed -e "$script" -e 's/>   */>  /' # a table's padding depends on the numbers
}

expect_report() { # NAME PROGRAM STATUS <EXPECTED
    { name_lines "$2" <err && echo "exit $status"; } >report
    expect_text "$1" report < <(cat && echo "exit $3")
}

check_transcripts() { # PROGRAM
    local prompt scenario wanted options line expected
    while read -r -u 3 prompt scenario wanted options; do
        [[ $prompt == '$' ]] || continue
        expected=
        while IFS= read -r -u 3 line && [[ $line ]]; do
            expected+=$line$'\n'
        done
        # shellcheck disable=SC2086 # the options are several words
        launch -np 2 $options "./$1" "$scenario"
        [[ $expected != *'<any PE>'* ]] || sed -i -E '1s/PE [0-9]+ \([^)]*\)/<any PE>/' err
        expect_report "$scenario${options:+ $options}${EPIMESH_NO_FAST_PATHS:+, no fast paths}" \
            "$1" "$wanted" < <(printf %s "$expected")
    done 3<"$here/$1.txt"
}
