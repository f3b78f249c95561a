# shellcheck shell=bash disable=SC2154
# Cross-builds for a Debian architecture, and boots that under QEMU. Source it after systems.sh.
# The whole machine is emulated, because reports need a real kernel's ptrace and signal frames.

# Unpacked, since installing them would remove gcc-multilib.
unpack_cross_compiler() { # ARCHITECTURE TRIPLET VERSION
    apt-get update || true
    apt-get -o Acquire::Retries=5 download {cpp,gcc}-"$3-$2" "libgcc-$3-dev-$1-cross" "binutils-$2" || return
    local package
    for package in ./*.deb; do dpkg-deb -x "$package" "$folder" && rm "$package" || return; done
    ln -s "$2-gcc-$3" "$folder/usr/bin/$2-gcc"
}

unpack_guest() { # ARCHITECTURE KERNEL-PACKAGE
    bootstrap_debian_13 --variant=extract --architectures="$1" --include="$2" \
        --include=bash,coreutils,diffutils,grep,mawk,mount,sed,util-linux \
        --include=libc6-dev,libdw-dev,libpng-dev,libuv1-dev &&
        cd "$folder" && rm -rf usr/lib/{modules,linux-image-*,systemd,udev} usr/share/{doc,locale,man} &&
        ln -s mawk usr/bin/awk &&
        find . \( -path ./boot -o -path ./usr/include -o -name '*.a' -o -name gconv \) -prune -o -print |
        cpio --quiet -o -H newc >"$scratch/root.cpio" && mv "$scratch/root.cpio" boot
}

cross_build() { # ARCHITECTURE TRIPLET KERNEL-PACKAGE [compiler flags]
    cached "$1-compiler" unpack_cross_compiler "$1" "$2" "$(gcc -dumpversion)"
    PATH=$folder/usr/bin:$PATH LD_LIBRARY_PATH=$folder/usr/lib/$(gcc -dumpmachine)
    export LD_LIBRARY_PATH
    cached "$1-guest" unpack_guest "$1" "$3"
    guest=$folder
    export PKG_CONFIG_SYSROOT_DIR=$guest PKG_CONFIG_LIBDIR=$guest/usr/lib/$2/pkgconfig
    build_for "$1" --host="$2" CC="$2-gcc --sysroot=$guest ${*:4}"
}

# Runs FUNCTIONS of smoke.sh in the guest, on the programs here. Its results become this test's.
emulate() { # "FUNCTION..." QEMU...
    local line
    declare -p top build scratch >settings
    echo "steps='$1'" >>settings
    {
        cat "$guest/boot/root.cpio"
        mkdir -p "image$build" "image$top" image/programs
        cp -a "$build"/{bin,lib,Makefile} "image$build"
        (cd "$top" && cp --parents -r scripts/tree.sh tests/tap.sh tests/systems "$scratch/image$top")
        find . -maxdepth 1 -type f -executable -exec cp {} image/programs \;
        cp settings image && cp "$here/guest" image/init
        (cd image && find . ! -name '*.a' | cpio --quiet -o -H newc)
    } >initrd
    time_limit=900 capture "${@:2}" -machine virt -smp 2 -m 1024 -nic none -display none -no-reboot \
        -serial stdio -kernel "$guest"/boot/vmlinuz-* -initrd initrd \
        -append 'console=ttyAMA0 quiet panic=-1 cryptomgr.notests' </dev/null
    tr -d '\r' <out >console && : >out
    while IFS= read -r line; do
        case $line in
        'ok '*) pass "${line#* - }" ;;
        'not ok '*) fail "${line#* - }" ;;
        '#'*) echo "$line" ;;
        esac
    done <console
    grep -q '^1\.\.[1-9]' console || fail "the guest runs to its end" "$(tail -n 30 console)"
}
