# shellcheck shell=bash disable=SC2034,SC2154
#: --chip=e16|e64      build for the exact map: 32-bit, at the chip's addresses, with e-lib

# e-gcc builds for `any`.
case ${chosen[chip]} in
any) chip_number=@SIM_CHIP_ANY@ ;;
e16) chip_number=@SIM_CHIP_E16@ ;;
e64) chip_number=@SIM_CHIP_E64@ ;;
*) die "--chip=${chosen[chip]}: the chips are e16 and e64" ;;
esac
[[ -z ${chosen[hardware]+set} ]] || die "--chip and --hardware cannot be combined"
[[ $language != fortran ]] || die "--chip builds C and C++ only, as the chip's compiler does"
chip=$libdir/epimesh/chip
[[ -e $chip/libshmem-chip.so ]] ||
    die "--chip needs a compiler that can build 32-bit x86 programs (Debian: gcc-multilib)," \
        "and Epimesh was built without one"

[[ " ${arguments[*]} " != *" -shared "* ]] ||
    die "--chip and -shared cannot be combined: a core has no shared libraries"

# -B brings in the assembler and linker that know the chip's instructions and sections.
sanitizers=()
compile_flags=(-I"$includedir" -isystem "$chip/include" -B"$chip/" -m32 -msse2 -mfpmath=sse
    -malign-double -funsigned-char -fno-pie)
# From version 12, gcc warns of any literal address in the first page.
if "${compiler[@]}" --param=min-pagesize=0 -Werror -### -E - 2>/dev/null; then
    compile_flags+=(--param=min-pagesize=0)
fi
# Some board programs use a local that they never set, and live with what the chip leaves in it.
if [[ ${chosen[chip]} == any ]] &&
    "${compiler[@]}" -ftrivial-auto-var-init=zero -Werror -### -E - 2>/dev/null; then
    compile_flags+=(-ftrivial-auto-var-init=zero)
fi
if [[ ${compiler[*]} == *clang* ]]; then
    compile_flags+=(-fno-integrated-as -fno-verbose-asm) # its comments can have null bytes
else
    compile_flags+=(-malign-data=abi) # see alignment.awk
    # x86's string instructions reach SRAM only by way of two signals, so they are not used.
    compile_flags+=(-mstringop-strategy=libcall)
    compile_flags+=(-wrapper "$chip/compiler")
fi
link_flags=(-m32 -B"$chip/" -no-pie -L"$chip" -Xlinker -rpath -Xlinker "$chip"
    "-Wl,--defsym=__epimesh_chip=$chip_number")
[[ ${compiler[*]} != *clang* ]] || link_flags+=(--ld-path="$chip/real-ld") # gcc finds it by -B

# The hooks of sim/chip/hooks.c. Only the compiler proper may see -fsanitize: it would add libtsan.
if [[ -z ${chosen["no-hooks"]+set} ]]; then
    if [[ ${compiler[*]} == *clang* ]]; then
        compile_flags+=(-Xclang -fsanitize=thread -Qunused-arguments)
        compile_flags+=(-mllvm -tsan-distinguish-volatile -mllvm -tsan-instrument-read-before-write)
        compile_flags+=(-mllvm -tsan-instrument-func-entry-exit=0)
    else
        compile_flags+=(-specs="$chip/hooks.specs")
        # gcc has these from version 11.
        if "${compiler[@]}" --param=tsan-distinguish-volatile=1 -Werror -### -E - 2>/dev/null; then
            compile_flags+=(--param=tsan-distinguish-volatile=1 -Wno-tsan
                --param=tsan-instrument-func-entry-exit=0)
        fi
        # Or neighbouring bytes are loaded at once, and counted twice.
        compile_flags+=(-fno-expensive-optimizations)
        # hooks.awk follows calls by itself. It needs each function whole, and an argument beside
        # its call.
        compile_flags+=(-fno-partial-inlining -fno-reorder-blocks-and-partition
            --param=max-inline-recursive-depth{,-auto}"=0" -maccumulate-outgoing-args
            -fno-schedule-insns2)
    fi
    compile_flags+=("-Wa,-defsym,EPIMESH_HOOKS=1")
    compile_flags+=(-U__SANITIZE_THREAD__ -U_FORTIFY_SOURCE -fno-builtin-{memcpy,memmove,memset})
fi
libraries=(-le-lib -lshmem-chip)
shared=false
