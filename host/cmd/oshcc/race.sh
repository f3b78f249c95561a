# shellcheck shell=bash disable=SC2034,SC2154 # oshcc sources this, and shares its variables
#: --race              find data races when the program runs; give it to compile and to link

[[ -z ${chosen[race]} ]] || die "--race takes no value"
compile_flags+=(-g) # reports name lines, and findings are told apart by them
if [[ -n ${chosen[chip]+set} ]]; then # chip.sh has given it hooks; this turns on sim/chip/race
    [[ -z ${chosen["no-hooks"]+set} ]] || die "--race and --no-hooks do not go together"
    link_flags+=("-Wl,--defsym=epimesh_chip_race=1")
    return
fi
$shared || die "--race and --static-libshmem do not go together: it would watch the library too"

for argument in "${arguments[@]}"; do
    [[ $argument =~ ^-fsanitize=.*(address|thread|memory) && " ${sanitizers[*]} " != *" $argument "* ]] &&
        die "--race and $argument do not go together: a program can have only one of them"
done

race_dir=$libdir/epimesh/race
mapfile -t race_wrapped <"$race_dir/wrapped" || die "--race is not installed: $race_dir is incomplete"

# The compiler proper gets -fsanitize=thread, and the linker must not: it would add libtsan.
if [[ $("${compiler[@]}" --version 2>/dev/null) == *clang* ]]; then
    compile_flags+=(-fsanitize=thread -fno-sanitize-link-runtime)
    # Or clang takes an element of a local array for private, although the array was passed on.
    compile_flags+=(-Qunused-arguments -mllvm -capture-tracking-max-uses-to-explore=0)
    compile_flags+=(-mllvm -tsan-distinguish-volatile)
else
    "${compiler[@]}" --param=tsan-distinguish-volatile=1 -fsyntax-only -xc /dev/null &>/dev/null ||
        ! command -v "${compiler[0]}" >/dev/null ||
        die "--race needs gcc 11 or later, or clang: name one in $override"
    compile_flags+=(-specs="$race_dir/gcc.specs")
    compile_flags+=(--param=tsan-distinguish-volatile=1)
    # A loop keeps its lines, and a constant memset stays a call that can be seen.
    compile_flags+=(-fno-tree-loop-distribute-patterns)
    if [[ $("${compiler[@]}" -dumpmachine 2>/dev/null) == x86_64* ]]; then
        compile_flags+=(-mstringop-strategy=libcall)
        race_words=" ${compiler[*]} ${arguments[*]} "
        if [[ ! $race_words =~ \ -(m32|mx32|masm=intel|mcmodel=large)\  ]]; then
            compile_flags+=(-Xassembler "$race_dir/x86_64.s" -B"$race_dir/")
            EPIMESH_REAL_AS=$("${compiler[@]}" -print-prog-name=as) && export EPIMESH_REAL_AS
            [[ $race_words != *" -fopenmp "* ]] || compile_flags+=(-fno-inline-atomics)
        fi
    fi
    # It would warn that libtsan ignores atomic fences.
    [[ $language == fortran ]] || compile_flags+=(-Wno-tsan)
fi
for name in "${race_wrapped[@]}"; do
    [[ $language == fortran || $name == _* ]] || compile_flags+=("-fno-builtin-$name")
    link_flags+=("-Wl,--wrap=$name")
    # The linker also wants the C library's for any shared object that names one without a version.
    [[ $name == _* ]] || link_flags+=("-Wl,--undefined=__wrap_$name")
done

# Last, to override the program's own: these would take accesses away from the hooks.
arguments+=(-fno-lto -U_FORTIFY_SOURCE -U__SANITIZE_THREAD__)
link_flags+=("-Wl,--undefined=epimesh_race_2")
# The hooks of 16-byte atomics need the library that the program named for those.
[[ " ${arguments[*]} " != *" -latomic "* ]] || libraries+=(-latomic)
# libepimesh-race.so must come before the libraries whose functions it stands in for.
race_threads=("-Wl,--push-state,--no-as-needed" -Xlinker "$race_dir/stub.so" "-Wl,--pop-state")
! { $links && $has_input; } || arguments=("${race_threads[@]}" "${arguments[@]}")
link_flags+=("${race_threads[@]}" -Xlinker -rpath -Xlinker "$race_dir")
libraries=(-Xlinker "$race_dir/libhooks.a" "${libraries[@]}")
