# shellcheck shell=bash disable=SC2034,SC2154 # oshcc sources this, and shares its variables
#: --hardware          build for a real Epiphany chip, with the cross compiler

[[ -z ${chosen[hardware]} ]] || die "--hardware takes no value"
for other in "${!chosen[@]}"; do
    [[ $other == hardware ]] ||
        die "--hardware and --$other do not go together: --$other is for the virtual mesh"
done
[[ $language == c ]] || die "--hardware builds C programs only; use oshcc"

if [[ -n ${EPIMESH_CHIP_CC:-} ]]; then
    read -ra compiler <<<"$EPIMESH_CHIP_CC"
    command -v "${compiler[0]}" >/dev/null ||
        die "cannot find the compiler ${compiler[0]}, which EPIMESH_CHIP_CC names"
else
    found=$("$libdir/epimesh/toolchain" --find) ||
        die "--hardware needs a cross compiler: put epiphany-elf-gcc or e-gcc on the PATH," \
            "or build one with scripts/toolchain (here: $libdir/epimesh/toolchain)"
    compiler=("$found")
fi
chip_prefix=$("$libdir/epimesh/chip-library" "$libdir/epimesh/chip-source.tar" "${compiler[@]}") ||
    exit

for index in "${!arguments[@]}"; do
    case ${arguments[index]} in
    -O | -O[01] | -Og | -Os | -Oz)
        echo "$program: using -O2: with ${arguments[index]} the cross compiler can crash on" \
            "a multiplication" >&2
        arguments[index]=-O2
        ;;
    esac
done

scripts=() kept=()
for ((index = 0; index < ${#arguments[@]}; index++)); do
    case ${arguments[index]} in
    -T) scripts+=("${arguments[++index]}") ;;
    -le-lib) ;; # it is in our one library
    *) kept+=("${arguments[index]}") ;;
    esac
done
arguments=("${kept[@]}")

# The names of the eSDK's scripts choose a layout of ours. chip-link adapts any others.
layout=(-T "$chip_prefix/lib/epimesh/core.ld") calls=-mlong-calls
if ((${#scripts[@]} == 0)); then
    calls=-mshort-calls
elif [[ ${#scripts[@]} == 1 && ${scripts[0]##*/} =~ ^(internal|fast|legacy)\.ldf$ ]]; then
    name=${BASH_REMATCH[1]} layout=(-T "$name.ld" "${layout[@]}") scripts=()
    [[ $name != legacy ]] || layout+=("-Wl,--wrap=main")
    [[ $name != internal ]] || calls=-mshort-calls
else
    layout=()
fi
# An object does not know its layout, and only a long call reaches DRAM.
$links || calls=-mlong-calls

sanitizers=()
# By default gcc restores the caller's FPU mode, but may save it too late, within a loop.
# scripts/toolchain says which faults the first two -f flags avoid.
compile_flags=(-I"$chip_prefix/include" -O2 -mfp-mode=round-nearest "$calls"
    -fno-peephole2 -fdbg-cnt=postreload_cse:0 -ffunction-sections -fdata-sections)
link_flags=(-nostdlib "-Wl,--gc-sections" -L"$chip_prefix/lib/epimesh" "${layout[@]}"
    -L"$chip_prefix/lib")
libraries=("-Wl,--start-group" -lshmem -lc -lgcc "-Wl,--end-group")
shared=false keep_sites=false wants_static=
if [[ $action == run ]] && $links && $has_input; then
    compiler=("$libdir/epimesh/chip-link" "${scripts[@]}" -- "${compiler[@]}")
fi
