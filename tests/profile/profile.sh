# shellcheck shell=bash disable=SC2154
# What the profile's tests share. Source it after tap.sh.
need python3 || finish
unset EPIMESH_PROFILE EPIMESH_TRACE_CALLS EPIMESH_PROFILE_CALLERS

profile() { # oshrun arguments: into ./p
    launch --profile p "$@"
}

expect_profile() { # NAME EXPRESSION EXPECTED: see query.py
    expect_equal "$1" "$(python3 "$here/query.py" p "$2" 2>&1)" "$3"
}
