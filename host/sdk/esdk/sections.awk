# Reads the maps of real-ld's trial links, and writes the script for the native link: the variables
# that lie at fixed addresses of SRAM or DRAM, and the script's symbols. The first map that places
# a section or sets a symbol decides. The library loads these sections, so they are marked INFO.
#
# Before each map comes a file NAME.words, with the words of that map's scripts, one to a line.

function say(text) {
    if (!(text in said))
        print "epimesh: " text >"/dev/stderr"
    said[text] = 1
}

function is_in_dram(address) {
    return address >= @SIM_DRAM_ADDRESS@ && address < @SIM_DRAM_ADDRESS@ + @SIM_DRAM_BYTES@
}

# The compiler's own sections, which stay where the native link puts them.
function is_standard(name) {
    return name ~ /^(\.([st]?data[12]?|[st]?bss2?|rodata1?|text|init|fini|i?plt|stack)(\..*)?|COMMON)$/ ||
        name ~ /^(\.gnu\.linkonce|e_vector_)/
}

# Empty if a section can start there. One that runs past the end of SRAM is left to fits.awk.
function why_not_at(address,    id, row, col) {
    id = int(address / @SIM_WINDOW_BYTES@)
    row = int(id / 64) - @SIM_CHIP_FIRST_ROW@
    col = id % 64 - @SIM_CHIP_FIRST_COL@
    if (address < @SIM_GROUP_CONFIG_AT@)
        return "the vectors hold machine code; use e_irq_attach"
    if (address < 2 * @SIM_SRAM_BYTES@ || is_in_dram(address) ||
        (row >= 0 && row < 8 && col >= 0 && col < 8 && address % @SIM_WINDOW_BYTES@ < @SIM_SRAM_BYTES@))
        return ""
    return "that is neither SRAM nor DRAM"
}

# A pattern for a file of the map, which writes an archive's member as `libx.a(member.o)`. It has a
# wildcard, or the linker would load the file again. Link-time optimization renames its files.
function pattern_for(file) {
    if (file ~ /\.ltrans[0-9]*\.o$/)
        return "*.ltrans*.o"
    if (match(file, /\([^()]*\)$/))
        file = substr(file, 1, RSTART - 1) ":" substr(file, RSTART + 1, RLENGTH - 2)
    gsub(/[][\\"]/, "?", file)
    return "\"" file "*\""
}

function place(input, address, file,    name, reason) {
    reason = why_not_at(address)
    if (reason != "") {
        say(sprintf("warning: section %s cannot be placed at 0x%x, and stays among the globals: %s",
            input, address, reason))
        return
    }
    name = is_standard(output) ? output "_placed" : output
    if (name in starts && map_of[name] != maps)
        name = name "_" maps
    if (!(name in starts)) {
        order[++outputs] = name
        starts[name] = address
        map_of[name] = maps
    }
    bodies[name] = bodies[name] sprintf("        . = MAX(., %d); KEEP(%s(\"%s\"))\n",
        address - starts[name], pattern_for(file), input)
}

function read_input(input, address, bytes, file,    key) {
    key = pattern_for(file) input
    if (output == ".native_code" && bytes > 0 && input in words && !is_standard(input))
        say("note: the functions of section " input " are native code, and are not placed")
    if (output ~ /^\.native_/ || !is_scripted || bytes == 0 || key in decided)
        return
    if (output == ".data" && maps == 1 && is_in_dram(address))
        globals_in_dram = 1
    decided[key] = 1
    if (file ~ /(^|\/)(S?crt[a-zA-Z1]*\.o|lib(e-lib|gcc|c_nonshared)\.a\(.*\))$/ ||
        input ~ /^\.(debug|stab|comment|gnu)/)
        return
    if (!is_standard(output) || !is_standard(input))
        place(input, address, file)
    else if (is_pinned && maps == 1)
        say("warning: section " output " cannot be placed in a bank, and stays among the globals: " \
            "give those variables a section of their own")
}

function read_output(name, address, bytes) {
    output = name
    is_scripted = name in words # otherwise an orphan, unless a pattern follows
    # Sent to a bank, and not merely following what came before it.
    is_pinned = address >= 8192 && address < @SIM_SRAM_BYTES@ &&
        (address < previous_end || address > previous_end + 256) && name ~ /^\.(data|bss|rodata)$/
    if (bytes > 0 && address < @SIM_SRAM_BYTES@)
        previous_end = address + bytes
}

# The twin build may know better: see host/twin/free.awk.
function assignment(name, value) {
    return name " = DEFINED(__twin_" name ") ? __twin_" name " : " value
}

# SDKs before 2016.3 gave every C name a leading underscore.
function read_symbol(name, value, expression) {
    if (name in values)
        return
    values[name] = value
    if (expression ~ /^[A-Za-z_][A-Za-z0-9_]*$/ && !(expression in values))
        value = expression
    else if (value ~ /^0x0*10[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f]$/)
        return # of native code, so it would be wrong
    symbols = symbols assignment(name, value) ";\n"
    if (name ~ /^_/)
        symbols = symbols "PROVIDE(" assignment(substr(name, 2), value) ");\n"
}

FILENAME ~ /\.words$/ {
    if (FNR == 1) {
        split("", words)
        maps++
        output = ""
    }
    words[$1] = 1
    next
}

# A long name stands on a line of its own.
/^ ?[^ (]+$/ { held = $0; next }
held != "" && $1 ~ /^0x/ && $2 ~ /^0x/ { $0 = held $0 }
{ held = "" }

/^[^ ]/ && $2 ~ /^0x/ && $3 ~ /^0x/ && (output != "" || $1 == ".native_code") {
    read_output($1, hex($2), hex($3))
}
output == "" { next }
/^ [^ ]*\(/ { is_scripted = 1 }
/^ [^ *(]+ +0x[0-9a-f]+ +0x[0-9a-f]+ ./ {
    file = $0
    sub(/^ [^ ]+ +[^ ]+ +[^ ]+ /, "", file)
    read_input($1, hex($2), hex($3), file)
}
/^  +0x[0-9a-f]+ +(PROVIDE \()?[A-Za-z_][A-Za-z0-9_]* = / {
    if (sub(/PROVIDE \(/, ""))
        sub(/\)$/, "")
    read_symbol($2, $1, NF == 4 ? $4 : "")
}

END {
    if (globals_in_dram)
        print "/* globals in DRAM */"
    print "SECTIONS {"
    print "    __epimesh_globals_end = ABSOLUTE(_end);"
    for (i = 1; i <= outputs; i++)
        printf "    \"%s\" %.0f (INFO) : {\n%s    }\n", order[i], starts[order[i]], bodies[order[i]]
    printf "%s", symbols
    print "} INSERT AFTER .comment;"
}
