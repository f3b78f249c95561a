# shellcheck shell=bash disable=SC2154
# What the tests of findings share. Source it after tap.sh.

line_of() { # FILE MARK: the line that ends with that comment
    grep -n "/\* $2 \*/" "$here/$1" | cut -d: -f1
}

# Debian's own Python has the classes that were generated from SARIF's schema.
python=/usr/bin/python3
if ! "$python" -c 'import sarif_om' 2>/dev/null; then
    missing "findings" "python3-sarif-python-om is not installed"
    finish
fi

expect_results() { # NAME [RESULT...]: log.sarif is valid, and has just these "RULE LEVEL PLACE"
    local expected=
    (($# == 1)) || expected=$(printf '%s\n' "${@:2}" | LC_ALL=C sort)
    expect_equal "$1" "$("$python" "$here/results.py" log.sarif 2>&1)" "$expected"
}

expect_reports() { # NAME STATUS COUNT: so many reports were printed
    expect_equal "$1" "$status $(grep -c '^epimesh: ' err)" "$2 $3"
}
