# shellcheck shell=bash disable=SC2154,SC2034
# Tries an installed copy. Source it after tap.sh.

time_limit=500
make="make -s -j$(nproc)"

works() { # NAME COMMAND-PREFIX
    rm -f hello pi
    capture "$2oshcc" -o hello "$top/examples/hello.c"
    capture "$2oshrun" -np 4 ./hello
    expect_equal "$1: a C program runs" "$status $(wc -l <out)" "0 4"
    for mode in --static-libshmem --race --chip=e16; do
        [[ $mode != --chip* ]] || need_chip "$1: $mode" || continue
        rm -f hello
        capture "$2oshcc" $mode -o hello "$top/examples/hello.c"
        ((status != 0)) || capture "$2oshrun" -np 4 ./hello
        expect_equal "$1: and with $mode" "$status $(wc -l <out)" "0 4"
    done
    need gfortran || return
    capture "$2oshfort" -o pi "$top/examples/fortran/pi.f90"
    capture "$2oshrun" -np 4 ./pi
    expect_equal "$1: a Fortran program runs" "$status $(<out)" "0 pi is about 3.14159265"
}
