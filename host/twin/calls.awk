# Usage: awk -f calls.awk NATIVE CHIP, which are the disassemblies (objdump -dr) of a program and its
# twin. Writes the map's lines about calls, for sim/chip/twin/stack.c.
#
# The native program says when it enters a function that has hooks. A call that the chip makes is
# *unseen* if it has no such counterpart: the callee is the library's, or natively it is inlined.
# Unseen frames are charged to their caller, as if it always made its deepest such call.

function hex(word,    value, i) {
    sub(/^#?0x/, "", word)
    for (i = 1; i <= length(word); i++)
        value = value * 16 + index("0123456789abcdef", substr(word, i, 1)) - 1
    return value
}

# A compiler's copies of a function, such as f.constprop.0, count as that function.
function name_in(text) {
    sub(/^[^<]*</, "", text)
    sub(/[.>@].*/, "", text)
    return text
}

function link(list, from, to) {
    if (!((from, to) in list))
        list[from] = list[from] " " to
    list[from, to] = 1
}

FNR == 1 { on_chip = ++files == 2 }

!on_chip && /^[0-9a-f]+ <.*>:$/ { current = name_in($2) }
!on_chip && /^ *[0-9a-f]+:/ {
    if (awaits_site)
        sites[current] = sites[current] " 0x" substr($1, 1, length($1) - 1)
    awaits_site = $NF ~ /^<epimesh_enter/
    if ($2 == "call" && $NF ~ /^<[^+]*>$/)
        link(native_calls, current, name_in($NF))
}
!on_chip { next }

function chip_name(symbol) {
    sub(/^_/, "", symbol)
    sub(/[.+].*/, "", symbol)
    return symbol
}

# gcc moves the rare part of a function into f.part.0, whose frame then follows f's.
function finish_function() {
    if (is_part && bytes > part_bytes[current])
        part_bytes[current] = bytes
    if (!is_part && bytes > main_bytes[current])
        main_bytes[current] = bytes
    frame[current] = main_bytes[current] + part_bytes[current]
    for (name in mentioned)
        if (!((current, name) in chip_calls))
            link(pointers, current, name)
    split("", mentioned)
    split("", constant)
    split("", symbol_in)
}

function note_call(symbol) {
    if (symbol !~ /\.part\./ || is_part || chip_name(symbol) != current)
        link(chip_calls, current, chip_name(symbol))
}

/^[0-9a-f]+ <.*>:$/ {
    label = substr($2, 2, length($2) - 3)
    if (label ~ /^\.L/)
        next
    finish_function()
    current = chip_name(label)
    is_part = label ~ /\.part\./
    bytes = 0
    next
}

# The address of a function, in the register that the last instruction set.
$2 == "R_EPIPHANY_LOW" {
    symbol = $3
    sub(/^\.text\.(startup\.|unlikely\.)?/, "_", symbol)
    symbol_in[operand[1]] = symbol
    if ($3 !~ /\+/ || $3 ~ /^\.text/)
        mentioned[chip_name(symbol)] = 1
    delete constant[operand[1]]
    next
}
$2 ~ /^R_/ || $1 !~ /^[0-9a-f]+:$/ { next }

{
    operation = $2
    sub(/\.[ls]$/, "", operation)
    split($3, operand, ",")
}
operation ~ /^b/ && operation != "bitr" && $NF ~ /^<[^+.][^+]*>$/ {
    if (operation == "bl" || $NF != "<" label ">")
        note_call(substr($NF, 2, length($NF) - 2))
    next
}
operation == "jalr" || (operation == "jr" && operand[1] in symbol_in) {
    if (operand[1] in symbol_in)
        note_call(symbol_in[operand[1]])
    else
        link(chip_calls, current, "*")
    next
}
operation == "jr" && operand[1] != "lr" { link(chip_calls, current, "*") }

# The ways in which a prologue lowers sp.
operand[1] == "sp" && operation ~ /^(add|sub)$/ {
    change = operand[3] ~ /^#/ ? substr(operand[3], 2) + 0 : constant[operand[3]]
    change = operation == "add" ? -change : change
    bytes += change > 0 ? change : 0
    next
}
operation ~ /^strd?$/ && operand[2] == "[sp]" && operand[3] ~ /^#-/ {
    bytes += hex(substr(operand[3], 3)) * (operation == "strd" ? 8 : 4)
    next
}
operation ~ /^strd?$/ && operand[2] == "[sp]" && operand[3] ~ /^[-+]?[a-z]/ {
    change = operand[3] ~ /^-/ ? 1 : -1
    sub(/^[-+]/, "", operand[3])
    change *= constant[operand[3]]
    bytes += change > 0 ? change : 0
    next
}

operation == "movt" && operand[1] in constant {
    constant[operand[1]] = (constant[operand[1]] + 2 ^ 32) % 65536 + hex(operand[2]) * 65536
    if (constant[operand[1]] >= 2 ^ 31)
        constant[operand[1]] -= 2 ^ 32
}
operation == "mov" && operand[2] in symbol_in {
    symbol_in[operand[1]] = symbol_in[operand[2]]
    next
}
operation !~ /^(movt|str|b)/ {
    delete constant[operand[1]]
    delete symbol_in[operand[1]]
    if (operation == "mov" && operand[2] ~ /^#?0x/)
        constant[operand[1]] = hex(operand[2])
}

# Marks as seen what `name` calls natively, also by way of functions that the chip inlines.
function see_callees(caller, name,    callees, count, i) {
    count = split(native_calls[name], callees, " ")
    for (i = 1; i <= count; i++) {
        if (!(callees[i] in sites) || callees[i] in seen)
            continue
        seen[callees[i]] = 1
        if (!((caller, callees[i]) in chip_calls))
            see_callees(caller, callees[i])
    }
}

function joined(first, second) { return first (first != "" && second != "" ? " > " : "") second }

# Walks the unseen calls below `name`, which take `bytes` so far. Recursion counts once.
function walk(name, bytes, chain,    callees, count, i, callee) {
    if (bytes > unseen_bytes) {
        unseen_bytes = bytes
        unseen_chain = chain
    }
    on_path[name] = 1
    count = split(chip_calls[name], callees, " ")
    for (i = 1; i <= count; i++) {
        callee = callees[i]
        if (callee in seen || callee == "*") {
            if (!(callee in before) || bytes > before[callee]) {
                before[callee] = bytes
                between[callee] = chain
            }
        } else if (callee in frame && !on_path[callee] &&
                   (!(callee in walked) || bytes > walked[callee])) {
            walked[callee] = bytes
            walk(callee, bytes + frame[callee], joined(chain, callee " (" frame[callee] ")"))
        }
    }
    on_path[name] = 0
}

function start_walk() {
    split("", seen)
    split("", before)
    split("", walked)
    unseen_bytes = 0
    unseen_chain = ""
}

function describe(name, addresses,    each, count, i, callee) {
    start_walk()
    see_callees(name, name)
    if (name == root && "main" in sites)
        seen["main"] = 1
    walk(name, 0, "")
    count = split(addresses, each, " ")
    for (i = 1; i <= count; i++)
        print "function", each[i], frame[name], unseen_bytes, name, unseen_chain
    for (callee in before)
        print "call", before[callee], name, callee, between[callee]
}

END {
    finish_function()
    root = "chip_main"
    # The library calls its own functions through pointers, and so does code without hooks.
    for (name in frame) {
        count = split(pointers[name], taken, " ")
        for (i = 1; i <= count; i++)
            if (taken[i] in frame && !(taken[i] in sites) && taken[i] != root)
                pointed_at[taken[i]] = 1
    }
    for (name in frame)
        if ((name, "*") in chip_calls && !(name in sites) && name != root)
            for (callee in pointed_at)
                link(chip_calls, name, callee)
    if ("_wrap_main" in frame)
        link(chip_calls, "_wrap_main", "main")

    describe(root, 0)
    for (name in sites)
        if (name in frame)
            describe(name, sites[name])
    start_walk()
    walk(root, 0, "")
    print "calls", frame[root] + unseen_bytes, unseen_chain
}
