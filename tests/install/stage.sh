# shellcheck shell=bash disable=SC2154,SC2034
# Installing this build in the scratch directory. Source it after tap.sh.

stage() { # TARGET [VARIABLE=VALUE...]: runs make with everything under $prefix
    capture make -s -C "$build" "$1" DESTDIR="$scratch/stage" prefix=/opt exec_prefix=/opt \
        bindir=/opt/bin libdir=/opt/lib includedir=/opt/include datarootdir=/opt/share \
        datadir=/opt/share mandir=/opt/share/man transform=s,x,x, "${@:2}"
}

prefix=$scratch/stage/opt
