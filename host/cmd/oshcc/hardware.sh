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

# The eSDK's scripts need its start-up code, so their names choose a layout of ours.
layout=() calls=-mshort-calls kept=()
for ((index = 0; index < ${#arguments[@]}; index++)); do
    argument=${arguments[index]}
    case $argument in
    -T) script=${arguments[index + 1]-} ;;
    -T?* | -Wl,-T,* | -Wl,--script=*) script=${argument#-T} script=${script##*[,=]} ;;
    -le-lib) continue ;; # it is in our one library
    *) script= ;;
    esac
    if [[ ! ${script##*/} =~ ^(internal|fast|legacy)\.ldf$ ]]; then
        [[ $script != *.ldf ]] ||
            die "--hardware cannot link by $script: give internal.ldf, fast.ldf or legacy.ldf"
        kept+=("$argument")
        continue
    fi
    name=${BASH_REMATCH[1]} layout=(-L"$chip_prefix/lib/epimesh" -T "$name.ld")
    [[ $name != legacy ]] || layout+=("-Wl,--wrap=main")
    [[ $argument != -T ]] || ((index += 1))
    [[ $name == internal ]] || calls=-mlong-calls
done
arguments=("${kept[@]}")
# An object does not know its layout, and only a long call reaches DRAM.
$links || calls=-mlong-calls

sanitizers=()
# By default gcc restores the caller's FPU mode, but may save it too late, within a loop.
# scripts/toolchain says which faults the first two -f flags avoid.
compile_flags=(-I"$chip_prefix/include" -O2 -mfp-mode=round-nearest "$calls"
    -fno-peephole2 -fdbg-cnt=postreload_cse:0 -ffunction-sections -fdata-sections)
link_flags=(-nostdlib "-Wl,--gc-sections" "${layout[@]}"
    -T "$chip_prefix/lib/epimesh/core.ld" -L"$chip_prefix/lib")
libraries=("-Wl,--start-group" -lshmem -lc -lgcc "-Wl,--end-group")
shared=false keep_sites=false wants_static=
if [[ $action == run ]] && $links && $has_input; then
    compiler=("$libdir/epimesh/chip-link" "${compiler[@]}")
fi
