# Usage: awk -f calls.awk NATIVE CHIP CHIP, which are the disassemblies (objdump -dr) of a program and
# its twin. Writes the map's lines about calls, for sim/chip/twin/stack.c.
#
# The native program says when it enters a function that has hooks. A call that the chip makes is
# *unseen* if it has no such counterpart: the callee is the library's, or natively it is inlined.
# Unseen frames are charged to their caller, as if it always made its deepest such call.

function hex(word,    value, i) {
    sub(/^[-+#]*0x/, "", word)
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

FNR == 1 { on_chip = ++files > 1 }

!on_chip && /^[0-9a-f]+ <.*>:$/ { current = name_in($2) }
!on_chip && /^ *[0-9a-f]+:/ {
    if (awaits_site)
        sites[current] = sites[current] " 0x" substr($1, 1, length($1) - 1)
    awaits_site = $NF ~ /^<epimesh_enter/
    if ($2 == "call" && $NF ~ /^<[^+]*>$/)
        link(native_calls, current, name_in($NF))
}
!on_chip { next }

files == 2 && /^[0-9a-f]+ <[^.].*>:$/ { labels[sprintf("%.0f", hex($1))] = substr($2, 2, length($2) - 3) }
files == 2 { next }

function chip_name(symbol) {
    sub(/^_/, "", symbol)
    sub(/\..*/, "", symbol)
    return symbol
}

function label_at(address) {
    address = sprintf("%.0f", address < 0 ? address + 2 ^ 32 : address)
    return address in labels ? labels[address] : ""
}

# gcc moves the rare part of a function into f.part.0, whose frame then follows f's.
function note_call(symbol) {
    if (symbol == "")
        link(chip_calls, current, "*")
    else if (symbol !~ /\.part\./ || is_part || chip_name(symbol) != current)
        link(chip_calls, current, chip_name(symbol))
}

function finish_function(    symbol) {
    if (is_part && bytes > part_bytes[current])
        part_bytes[current] = bytes
    if (!is_part && bytes > main_bytes[current])
        main_bytes[current] = bytes
    frame[current] = main_bytes[current] + part_bytes[current]
    # A long call goes through a register, and reading straight on can lose track of that.
    for (symbol in mentioned)
        if ((current, "*") in chip_calls)
            note_call(symbol)
        else if (!((current, chip_name(symbol)) in chip_calls))
            link(pointers, current, chip_name(symbol))
    split("", mentioned)
    split("", constant)
}

function lower_stack(change) { bytes += change > 0 ? change : 0 }

/^[0-9a-f]+ <[^.].*>:$/ {
    finish_function()
    label = substr($2, 2, length($2) - 3)
    current = chip_name(label)
    is_part = label ~ /\.part\./
    bytes = 0
    next
}

# The last instruction has put a symbol's address, or half of it, in a register.
$2 ~ /^R_EPIPHANY_(LOW|HIGH|IMM16)$/ && label_at(constant[operand[1]]) != "" {
    mentioned[label_at(constant[operand[1]])] = 1
}
$2 ~ /^R_/ || $1 !~ /^[0-9a-f]+:$/ { next }

{
    operation = $2
    sub(/\.[ls]$/, "", operation)
    split($3, operand, ",")
}
operation ~ /^b/ && $NF ~ /^<[^+.][^+]*>$/ && (operation == "bl" || $NF != "<" label ">") {
    note_call(substr($NF, 2, length($NF) - 2))
}
operation == "jalr" || (operation == "jr" && operand[1] != "lr") {
    note_call(constant[operand[1]] ? label_at(constant[operand[1]]) : "")
}

# The ways in which a prologue lowers sp.
operation ~ /^(add|sub)$/ && operand[1] == "sp" {
    change = operand[3] ~ /^-?[0-9]/ ? operand[3] + 0 : constant[operand[3]]
    lower_stack(operation == "add" ? -change : change)
}
operation ~ /^strd?$/ && operand[2] == "[sp]" {
    sign = operand[3] ~ /^-/ ? 1 : -1
    if (operand[3] ~ /0x/)
        lower_stack(sign * hex(operand[3]) * (operation == "strd" ? 8 : 4))
    else
        lower_stack(sign * constant[substr(operand[3], 2)])
}

# What the registers hold, where that is a constant; otherwise 0.
operation == "movt" {
    value = (constant[operand[1]] + 2 ^ 32) % 2 ^ 16 + hex(operand[2]) * 2 ^ 16
    constant[operand[1]] = value < 2 ^ 31 ? value : value - 2 ^ 32
}
operation == "mov" { constant[operand[1]] = operand[2] ~ /^0x/ ? hex(operand[2]) : constant[operand[2]] }
operation !~ /^(movt?$|movts|str|b|j)/ { constant[operand[1]] = 0 }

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
    frame[root] += 8 # a function saves its first registers above the stack pointer that it is given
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

    describe(root, 0)
    for (name in sites)
        if (name in frame)
            describe(name, sites[name])
    start_walk()
    walk(root, 0, "")
    print "calls", frame[root] + unseen_bytes, unseen_chain
}
