# shellcheck shell=bash disable=SC2154,SC2034
# Fetching other systems, and building for them. Source it after tap.sh.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/epimesh/systems
native_bin=$bin
quick_flags='-O0 -g1'

must() { # NAME COMMAND...: a long step, without which the test cannot go on
    if ("${@:2}") >"$scratch/log" 2>&1 </dev/null; then
        pass "$1"
    else
        fail "$1" "$(tail -n 40 "$scratch/log")"
        finish
    fi
}

# Sets $folder to what COMMAND makes in it. That is kept until COMMAND's code or arguments change.
cached() { # NAME COMMAND...
    local key
    key=$({ echo "${*:2}" && type "$2"; } | cksum)
    folder=$cache/$1
    [[ $(cat "$folder.key" 2>/dev/null) != "$key" ]] || return 0
    mkdir -p "$cache"
    must "$1 is fetched" fetch "${@:2}"
    echo "$key" >"$folder.key"
}

fetch() { # COMMAND...: a download may break off, so it gets three tries
    for _ in 1 2 3; do
        rm -rf --one-file-system "$folder" "$folder.key"
        ("$@") && return
        sleep 10
    done
    return 1
}

create_conda_environment() { # PACKAGE...: fills $folder
    micromamba create -y -p "$folder" -c conda-forge "$@"
}

bootstrap_debian_13() { # mmdebstrap options: fills $folder, from this machine's Debian mirror
    local mirror
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m 1 '/debian/$') ||
        { echo "apt has no Debian mirror" && return 1; }
    mmdebstrap --aptopt='Acquire::Retries "5"' --dpkgopt=force-unsafe-io "$@" trixie "$folder" "$mirror"
}

# Builds in build/systems/NAME, which then is this test's $build. A second run builds what changed.
build_for() { # NAME [configure options]
    build=$build/systems/$1 bin=$build/bin sanitizers=()
    must "Epimesh builds" env EPIMESH_BUILD="$build" "$top/scripts/build" --enable-werror \
        --disable-fortran CFLAGS="$quick_flags" "${@:2}"
}
