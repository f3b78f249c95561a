# shellcheck shell=bash disable=SC2154
# What the tests with a real gdb share. Source it after tap.sh.
. "$top/tests/launcher/jobs.sh"
need gdb || finish
compile ring.c -O0 || finish

# No start-up file of the user's, and no LeakSanitizer, which cannot run when traced.
export HOME=$scratch
export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0

at() { line_of ring.c "line: $1 "; }

debug() { # "COMMAND; ..." oshrun arguments
    launch "${@:2}" <<<"${1//; /$'\n'}"
    ! grep -q 'Traceback\|Python Exception' out err || fail "the commands raise no exception: $1"
}
