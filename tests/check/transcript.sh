# shellcheck shell=bash disable=SC2154
# Transcripts of diagnostics. In NAME.txt, a line "$ SCENARIO STATUS [oshrun options]" runs that
# scenario of NAME.c, and the lines up to the next blank one are its whole standard error. There, a
# source line that ends in the comment "// word" is called <word>, whatever its number. Where any
# of several PEs may be the one to report, the heading says "<any PE>".

name_lines() { # PROGRAM: filters a report
    local script
    script=$(grep -n '// [a-z]*$' "$here/$1".c* "$top/tests/check/scenario.h" |
        sed -E 's|.*/([a-z]+\.[ch]+):([0-9]+):.*// ([a-z]+)$|s/\\b\1:\2\\b/<\3>/g|')
    sed -e "$script" -e 's/>   */>  /' # a table's padding depends on the numbers
}

without_section() { # HEADING: drops those lines, and the deeper ones under them
    awk -v heading="^  $1" '!/^    / { hidden = $0 ~ heading } !hidden'
}

# Stacks and the last collectives are compared only if the transcript has some.
expect_report() { # NAME PROGRAM STATUS <EXPECTED
    local expected heading
    expected=$(cat && echo "exit $3")
    { name_lines "$2" <err && echo "exit $status"; } >report
    for heading in 'stack of' 'last collectives' 'calls that some'; do
        [[ $expected == *"$heading"* ]] || { without_section "$heading" <report >rest && mv rest report; }
    done
    expect_text "$1" report <<<"$expected"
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
