# shellcheck shell=bash disable=SC2154
# What the Fortran tests share. Source it after tap.sh.
if [[ ! -x $bin/oshfort ]]; then
    missing "the Fortran API" "configure found no gfortran"
    finish
fi

fortran() { # OUTPUT oshfort-arguments...: only a failure counts as a test
    capture "$bin/oshfort" -g -O2 -w -ffree-line-length-none -o "$@"
    ((status == 0)) && return
    fail "$1 compiles"
    return 1
}
