# Reads the map's lines for the native program's sections, and its symbols (nm); then the word "twin",
# and the twin's symbols and relocations (readelf -rW). Prints a linker's option for each symbol that a
# script puts after the program, such as `end`, if the program uses it and natively it is elsewhere.

# Such a symbol stays with its section.
function marks_section(address,    begin) {
    for (begin in ends)
        if (begin + 0 <= address && address <= ends[begin])
            return 1
    return 0
}

$1 == "section" { ends[hex($2)] = hex($2) + hex($3) }
$0 == "twin" { in_twin = 1 }
!in_twin && $2 == "A" { native[$3] = hex($1) }
in_twin && NF == 3 { twin[$3] = hex($1) }

in_twin && $3 ~ /^R_/ && $5 !~ /^chip_/ && !seen[$5]++ {
    name = "_main" in twin && $5 ~ /^_/ ? substr($5, 2) : $5
    value = hex($4)
    if (name in native && native[name] != value && value >= twin["chip_malloc_start"] &&
        value < @SIM_SRAM_BYTES@ && (name ~ /^_?end$/ || !marks_section(native[name])))
        print "-Wl,--defsym=__twin_" name "=" value
}
