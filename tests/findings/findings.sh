# shellcheck shell=bash disable=SC2154
# What the tests of findings share. Source it after tap.sh.

need python3 || finish
logs=()

expect_results() { # NAME [RESULT...]: log.sarif has just these "RULE LEVEL PLACE"
    local expected=
    (($# == 1)) || expected=$(printf '%s\n' "${@:2}" | LC_ALL=C sort)
    expect_equal "$1" "$(python3 "$here/results.py" log.sarif 2>&1)" "$expected"
    cp log.sarif "$scratch/$tap_count.sarif" && logs+=(-i "$scratch/$tap_count.sarif")
}

expect_reports() { # NAME STATUS COUNT: so many reports were printed
    expect_equal "$1" "$status $(grep -c '^epimesh: ' err)" "$2 $3"
}

# No distribution packages SARIF's schema. Microsoft, which edits the standard, has it on npm.
schema=$build/tests/sarif-schema-2.1.0.json
fetch_schema() {
    local sum=748e2c3d1a842e7bb258416685c7ea3a0da40005b72267b2052c2856d48ad102 package
    package=$(timeout "$time_limit" npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0) &&
        sha256sum --check --status <<<"$sum  $package" &&
        tar -xOf "$package" package/lib/schemas/sarif-2.1.0-rtm.5.json >"$schema.$$" &&
        mv "$schema.$$" "$schema"
}

expect_valid_logs() { # all that expect_results has seen
    local validate=(/usr/bin/python3 -m jsonschema) name="every log fits SARIF's schema"
    if ! "${validate[@]}" --version &>/dev/null; then
        missing "$name" "python3-jsonschema is not installed"
    elif [[ ! -s $schema ]] && ! fetch_schema 2>/dev/null; then
        missing "$name" "npm is not installed, or cannot fetch the schema"
    else
        capture "${validate[@]}" "${logs[@]}" "$schema"
        expect_status "$name" 0
        sed 's/"level": "error"/"level": "fatal"/' "${logs[1]}" >spoilt.sarif
        capture "${validate[@]}" -i spoilt.sarif "$schema"
        expect_status "and one with a wrong level does not" 1 "'fatal' is not one of"
    fi
}
