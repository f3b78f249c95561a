# shellcheck shell=bash
# What the twin build's tests share. Source it in place of tap.sh.
# shellcheck source=../tap.sh
. "$(dirname "$0")/../tap.sh"

need_chip "the twin build" || finish
unsanitized "the twin build's cores have none" || finish
export EPIMESH_TWIN=on
esdk=$build/lib/epimesh/esdk

chip() {
    capture "$bin/oshcc" --chip=e16 -g -O2 "$@"
    ((status == 0)) || fail "$* builds"
}
strictly() { launch -np 1 --strict "$@"; }
run() { chip "$@" -o program && strictly ./program; }
has_no_finding() { # NAME oshcc arguments
    run "${@:2}"
    expect_clean "$1"
}

pair() { # FLAG...: builds core.c and host.c as an eSDK project would, and runs the host
    capture bash -c '. "$0/setup.sh" && e-gcc "$@" core.c -o core.elf -le-lib &&
        "${CROSS_COMPILE}gcc" "$@" host.c -o host -le-hal && ./host' "$esdk" "$@"
}

need_cross_compiler() { # sets $cross, or ends the test
    # shellcheck disable=SC2034
    if ! cross=$("$top/scripts/toolchain" --find); then
        missing "the twin" "there is no cross compiler; scripts/toolchain builds one"
        finish
    fi
    time_limit=$((time_limit * 8)) # the first link builds the chip's library
}

address() { # IMAGE SYMBOL
    "$($cross -print-prog-name=nm)" "$1" | sed -n "s/^\([0-9a-f]*\) . _\?$2$/0x\1/p"
}
