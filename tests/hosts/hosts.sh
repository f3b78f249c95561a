# shellcheck shell=bash disable=SC2034,SC2154
# What the tests of host programs share. Source it after tap.sh.
sdk=$build/lib/epimesh/esdk
need_chip "host programs" || finish
export EPIMESH_SOCKETS=$scratch/sockets
unset EPIPHANY_HDF EHAL_GDBSERVER

compile_host() { # OUTPUT SOURCE [compiler arguments]: with the eSDK's usual line
    local flags=("${warnings[@]}")
    [[ " $* " == *" -m32 "* ]] || flags+=("${sanitizers[@]}") # as the library of that width has
    capture "${cc[@]}" -std=gnu11 -g -O1 -D_GNU_SOURCE -I"$top" "${flags[@]}" -o "$1" \
        "$here/$2" -I"$sdk/tools/host/include" -L"$sdk/tools/host/lib" -le-hal -le-loader "${@:3}"
    ((status == 0)) || fail "$1 compiles"
}

compile_core() { # OUTPUT SOURCE [oshcc arguments]
    local sanitizers=() # a core has no room for them
    compile "$2" --chip=e16 -o "$1" "${@:3}"
}

pids_of() { # JOB: of its cores
    "$bin/epimesh" ps --list "$1" | awk 'NR > 1 && $5 { print $5 }'
}

# Starts `actor` in the background, and waits until it has reached its last step, `hold`.
hold() { # NAME STEP...: sets $held
    "./actor" "${@:2}" hold >"$1.out" 2>"$1.err" &
    held=$!
    eventually grep -qs holding "$1.out" || fail "$1 starts" "$(cat "$1.err")"
}
