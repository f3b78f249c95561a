# shellcheck shell=bash disable=SC2034
# What the SDK's compilers for cores and for hosts share.

# Sets `dialect` to the options with which a compiler of today takes what the eSDK's gcc 4 and 5
# took. They go first, so that a program's own options win. `language` becomes c or c++.
choose_dialect() { # COMPILER_NAME COMMAND ARGUMENT...
    local argument version standard=gnu++17
    language=c
    [[ $1 != *++ ]] || language=c++
    for argument in "${@:3}"; do
        case $argument in
        *.cc | *.cpp | *.cxx | *.C | c++ | -xc++) language=c++ ;;
        *.c) standard=gnu++98 ;; # C that is given to g++: later ones lose C's `complex`
        esac
    done
    if [[ $language == c++ ]]; then
        dialect=("-std=$standard" -Wno-narrowing -Wno-register)
        return
    fi
    dialect=(-std=gnu11 -fcommon -Wno-error={implicit-function-declaration,implicit-int}
        -Wno-error={int-conversion,incompatible-pointer-types})
    version=$($2 -dumpversion 2>/dev/null)
    [[ ${version%%.*} -lt 14 ]] || dialect+=(-fpermissive)
}

# Scripts often name the board's own place for the SDK. Sets `relocated` to the arguments with ours.
relocate() { # ESDK ARGUMENT...
    relocated=("${@:2}")
    relocated=("${relocated[@]/\/opt\/adapteva\/esdk\//"$1/"}")
}
