# shellcheck shell=bash
# What the exact map's tests share. Source it in place of tap.sh.
# shellcheck source=../tap.sh
. "$(dirname "$0")/../tap.sh"

sanitizers=() # a core has no room for them
if [[ ! -e $build/lib/epimesh/chip/libshmem-chip.so ]]; then
    missing "the exact map" "the compiler cannot build 32-bit x86 programs"
    finish
fi

line_of() { # FILE TEXT: the number of the first line that has it
    grep -nF -m1 -- "$2" "$here/$1" | cut -d: -f1
}
