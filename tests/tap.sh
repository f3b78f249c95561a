# shellcheck shell=bash disable=SC2034
# The library of the shell tests. A test sources it, makes its assertions and calls `finish`.
# It runs in a scratch directory of its own, which is removed afterwards.
set -u

here=$(dirname "$(realpath "$0")")
# shellcheck source=../scripts/tree.sh
. "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../scripts/tree.sh"
bin=$build/bin
scratch=$(mktemp -d)
trap '((BASHPID != $$)) || rm -rf "$scratch"' EXIT
cd "$scratch" || exit
export LC_ALL=C
export EPIMESH_TWIN=off # the cross compiler is slow, so only the twin build's own test has it
unset "${!SHMEM_@}" "${!SMA_@}" EPIMESH_{BOARD,OPTIONS,CFLAGS} MAKEFLAGS MAKELEVEL
export XDG_CONFIG_HOME=$scratch DEBUGINFOD_URLS='' COLUMNS=1000 # gdb: no settings, network or wrapping

configured() { # VARIABLE: its value in the build's Makefile
    sed -n "s/^$1 = *//p" "$build/Makefile"
}

read -ra cc <<<"$(configured CC)"
read -ra sanitizers <<<"$(configured SANITIZERS)"
read -ra warnings <<<"$(configured WARNINGS)"
time_limit=${TEST_SECONDS:-60}
random_addresses=$(setarch -R true 2>&1) # not empty in Docker, where --seed always has a note
all_cpus=$(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status)
one_cpu=${all_cpus%%[-,]*}
status=0 tap_count=0 tap_failures=0

pass() { # NAME
    echo "ok $((++tap_count)) - $1"
}

fail() { # NAME [WHY]: also shows what the last command printed
    echo "not ok $((++tap_count)) - $1"
    tap_failures=$((tap_failures + 1))
    [[ -z ${2:-} ]] || echo "#   ${2//$'\n'/$'\n#   '}"
    local stream
    for stream in out err; do
        [[ ! -s $scratch/$stream ]] ||
            head -n 30 "$scratch/$stream" | awk -v stream=$stream '{ print "#   " stream ": " $0 }'
    done
}

skip() { # NAME WHY
    echo "ok $((++tap_count)) - $1 # SKIP $2"
}

finish() {
    echo "1..$tap_count"
    exit $((tap_failures > 0))
}

missing() { # NAME WHY: a skip for want of a tool, which CI must have
    if [[ ${CI:-} == true ]]; then fail "$1" "$2"; else skip "$1" "$2"; fi
}

need() { # COMMAND...: false, and a skip, unless all are installed
    local tool
    for tool; do
        command -v "$tool" >/dev/null && continue
        missing "tests that need $tool" "$tool is not installed"
        return 1
    done
}

need_chip() { # NAME: false, and a skip, unless --chip and the SDK were built
    [[ ! -e $build/lib/epimesh/chip/libshmem-chip.so ]] || return 0
    missing "$1" "the compiler cannot build 32-bit x86 programs"
    return 1
}

need_libomp() { # false, and a skip, unless clang can build OpenMP programs for this build
    unsanitized "clang cannot link gcc's sanitizers" && need clang || return
    clang -fopenmp -include omp.h -x c - -o /dev/null 2>/dev/null <<<'int main(void) {}' && return
    missing "tests that need libomp" "clang has no OpenMP runtime"
    return 1
}

unsanitized() { # WHY: false, and a skip, in a build with the sanitizers
    ((${#sanitizers[@]})) || return 0
    skip "not under the sanitizers" "$1"
    return 1
}

capture() { # COMMAND...: runs it with a time limit; sets $status and fills the files out and err
    timeout -k 2 "$time_limit" "$@" >"$scratch/out" 2>"$scratch/err"
    status=$?
    [[ -z $random_addresses ]] || sed -i '/cannot turn address randomization off/d' "$scratch/err"
}

compile() { # SOURCE [oshcc arguments]: builds ./NAME from NAME.c; only a failure counts as a test
    local source=$1 name=${1##*/}
    [[ $source == /* || ! -e $here/$source ]] || source=$here/$source
    capture "$bin/oshcc" -std=gnu11 -g -O1 -D_GNU_SOURCE -I"$top" "${warnings[@]}" \
        "${sanitizers[@]}" -o "${name%.*}" "$source" "${@:2}"
    ((status == 0)) && return
    fail "$name compiles"
    return 1
}

launch() { # oshrun arguments
    capture "$bin/oshrun" "$@"
}

eventually() { # COMMAND...: true once it is, within the time limit
    local began=$SECONDS
    until "$@"; do
        ((SECONDS - began < time_limit)) || return 1
        sleep 0.02
    done
}

are_gone() { # PID...: where nothing reaps orphans, a zombie counts as gone
    local pid
    for pid; do
        ! grep -qs '^State:.[^ZX]' "/proc/$pid/status" || return 1
    done
    [[ ${1:-} ]] # a test that has found no process proves nothing
}

line_of() { # FILE TEXT: the number of the first line that has it. Never empty, which would match any
    local found
    found=$(grep -nF -m1 -- "$2" "$here/$1") || found=nowhere
    echo "${found%%:*}"
}

place_of() { # FILE TEXT: as a report names that line
    echo "${1##*/}:$(line_of "$@")"
}

check() { # NAME COMMAND...: the command succeeds
    if "${@:2}"; then pass "$1"; else fail "$1" "failed: ${*:2}"; fi
}

expect_equal() { # NAME ACTUAL EXPECTED
    if [[ $2 == "$3" ]]; then pass "$1"; else fail "$1" "got '$2', expected '$3'"; fi
}

expect_lines() { # NAME FILE REGEX...: each regex matches a line of the file
    local pattern
    for pattern in "${@:3}"; do
        grep -qE -- "$pattern" "$2" && continue
        fail "$1" "${2##*/} lacks: $pattern"
        return
    done
    pass "$1"
}

expect_status() { # NAME STATUS [REGEX...]: and each regex matches a line of standard error
    if ((status == $2)); then
        expect_lines "$1" "$scratch/err" "${@:3}"
    else
        fail "$1" "exit status $status, expected $2"
    fi
}

expect_text() { # NAME FILE <EXPECTED: a transcript
    local difference
    if difference=$(diff -u --label expected --label actual - "$2" 2>&1); then
        pass "$1"
    else
        fail "$1" "$difference"
    fi
}

expect_clean() { # NAME: exit status 0 and nothing on standard error
    if [[ -s $scratch/err ]]; then
        fail "$1" "exit status $status, and standard error is not empty"
    else
        expect_status "$1" 0
    fi
}

passes() { # NAME oshrun arguments: a clean run
    launch "${@:2}"
    expect_clean "$1"
}

reports() { # NAME STATUS REGEX oshrun arguments: a run that says so on standard error
    launch "${@:4}"
    expect_status "$1" "$2" "$3"
}

succeeds() { # NAME COMMAND...: a clean run of anything else
    capture "${@:2}"
    expect_clean "$1"
}

passes_at() { # "PES..." [oshrun options] PROGRAM [arguments]: a clean run at each count
    local pes what=${*:2}
    for pes in $1; do
        passes "${what//.\//} at $pes PEs" -np "$pes" "${@:2}"
    done
}
