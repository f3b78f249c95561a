# Reads eSDK linker scripts, the default last, and writes what the native link needs of them: the
# sections that lie at fixed addresses of SRAM or DRAM, and the constants. `starts` holds the
# linker's --section-start values. The library loads these sections, so they are marked INFO.

function is_literal(word) { return word ~ /^(0[xX][0-9a-fA-F]+|[0-9]+[KM]?)$/ }

function number(word,    value, i) {
    if (word !~ /^0[xX]/)
        return word * (word ~ /K$/ ? 1024 : word ~ /M$/ ? 1048576 : 1)
    for (i = 3; i <= length(word); i++)
        value = value * 16 + index("0123456789abcdef", tolower(substr(word, i, 1))) - 1
    return value
}

# The first page has no local address here, so what lies in it stays among the globals.
function can_be_placed(address) {
    return (address >= 4096 && address < 131072) ||
        (address >= @SIM_DRAM_ADDRESS@ && address < @SIM_DRAM_ADDRESS@ + @SIM_DRAM_BYTES@)
}

# The compiler's own sections stay where the native link puts them.
function is_standard(input) {
    return input !~ /^\.?[A-Za-z_][A-Za-z0-9_.*]*$/ || input ~ /^(COMMON|CONSTRUCTORS)$|_array/ ||
        input ~ /^\.(s?data1?|s?bss|rodata|text|init|fini|stack)(\.\*)?$/ ||
        input ~ /^\.(gnu|rel|[cd]tors|eh_|gcc_|jcr|data\.rel|dyn|got|text\.)/
}

function place(output, input, address,    key) {
    if (input in placed || is_standard(input))
        return
    placed[input] = 1
    if (!can_be_placed(address))
        return
    key = sprintf("%.0f", address)
    if (!(key in inputs)) {
        order[++outputs] = key
        names[key] = output
    }
    inputs[key] = inputs[key] " " input
}

# `head` is what stands before an output section's brace, and `tail` what follows its body.
function read_section(head, body, tail,    words, count, address, list, i, members) {
    sub(/ *(\([A-Z]+\))? *:[^:]*$/, "", head)
    sub(/.*[;}] *(> *[A-Za-z0-9_]+)?/, "", head)
    count = split(head, words, " ")
    if (is_literal(words[count]) && count > 1) {
        address = number(words[count--])
    } else if (count == 1 && match(tail, /^ *> *[A-Za-z0-9_]+/)) {
        tail = substr(tail, 1, RLENGTH)
        gsub(/[ >]/, "", tail)
        address = origins[tail]
    }
    if (words[count] == ".data" && address >= @SIM_DRAM_ADDRESS@)
        print "/* globals in DRAM */"
    while (address && match(body, /\([^()]*\)/)) {
        list = substr(body, RSTART + 1, RLENGTH - 2)
        body = substr(body, RSTART + RLENGTH)
        for (i = split(list, members, " "); i > 0; i--)
            place(words[count], members[i], address)
    }
}

function read_regions(text,    region, words, count) {
    region = "[A-Za-z0-9_]+ *([(][A-Za-z!]*[)])? *: *ORIGIN *= *[0-9A-Fa-fxXKM]+ *,"
    while (match(text, region)) {
        count = split(substr(text, RSTART, RLENGTH), words, /[ :=(,]+/)
        text = substr(text, RSTART + RLENGTH)
        origins[words[1]] = number(words[count - 1])
    }
}

function read_constants(text) {
    while (match(text, /[A-Za-z_][A-Za-z0-9_]* *= *[0-9][0-9A-Fa-fxXKM]* *;/)) {
        print "PROVIDE(" substr(text, RSTART, RLENGTH - 1) ");"
        text = substr(text, RSTART + RLENGTH)
    }
}

function read_script(text,    head, body) {
    while (match(text, /\/\*([^*]|\*+[^*\/])*\*+\//))
        text = substr(text, 1, RSTART - 1) " " substr(text, RSTART + RLENGTH)
    read_regions(text)
    read_constants(text)
    gsub(/(MEMORY|SECTIONS) *[{]/, ";", text)
    while (match(text, /[{][^{}]*[}]/)) {
        head = substr(text, 1, RSTART - 1)
        body = substr(text, RSTART + 1, RLENGTH - 2)
        text = substr(text, RSTART + RLENGTH - 1)
        read_section(head, body, substr(text, 2))
    }
}

BEGIN {
    for (i = split(starts, settings, " "); i > 0; i--) {
        split(settings[i], pair, "=")
        place(pair[1], pair[1], number(pair[2] ~ /^0[xX]/ ? pair[2] : "0x" pair[2]))
    }
}

FNR == 1 && NR > 1 {
    read_script(script)
    script = ""
}

{
    gsub(/[\t\r]/, " ")
    script = script " " $0
}

END {
    read_script(script)
    print "SECTIONS {"
    for (i = 1; i <= outputs; i++)
        printf "    %s %s (INFO) : { INPUT_SECTION_FLAGS(!SHF_EXECINSTR) *(%s ) }\n",
            names[order[i]], order[i], inputs[order[i]]
    print "} INSERT AFTER .comment;"
}
