# Reads the files STATICS NATIVE CHIP CHIP, which are what describe-types --statics prints, and
# the disassemblies (objdump -dr) of a program and its twin. Writes the map's lines about calls, for
# sim/chip/twin/stack.c.
#
# The native program says when it enters a function that has hooks. A call that the chip makes is
# *unseen* if it has no such counterpart: the callee is the library's, or natively it is inlined.
# Unseen frames are charged to their caller, as if it always made its deepest such call.

function whole(number) { return sprintf("%.0f", number < 0 ? number + 2 ^ 32 : number) }

# A compiler's copies of a function, such as f.constprop.0, count as that function. A static one gets
# its unit's number, if both builds know that unit.
function name_at(side, address, symbol,    unit) {
    sub(side == "twin" ? "^<_?" : "^<", "", symbol)
    sub(/[.>@].*/, "", symbol)
    unit = units[side, whole(address)]
    return ("native", unit) in unit_numbers && ("twin", unit) in unit_numbers ? \
        symbol "@" unit_numbers["twin", unit] : symbol
}

function link(list, from, to) {
    if (!((from, to) in list))
        list[from] = list[from] " " to
    list[from, to] = 1
}

FILENAME == ARGV[1] {
    unit = $0
    sub(/^[^ ]* [^ ]* /, "", unit)
    if ($2 == "unit")
        unit_numbers[$1, unit] = NR
    else
        units[$1, $2] = unit
    next
}

FNR == 1 { on_chip = ++files > 1 }

!on_chip && /^[0-9a-f]+ <.*>:$/ { current = name_at("native", hex($1), $2) }
!on_chip && /^ *[0-9a-f]+:/ {
    if (awaits_site)
        sites[current] = sites[current] " 0x" substr($1, 1, length($1) - 1)
    awaits_site = $NF ~ /^<epimesh_enter/
    if ($2 == "call" && $NF ~ /^<[^+]*>$/)
        link(native_calls, current, name_at("native", hex($3), $NF))
}
!on_chip { next }

files == 2 && /^[0-9a-f]+ <[^.].*>:$/ {
    names[whole(hex($1))] = name_at("twin", hex($1), $2)
    if ($2 ~ /\.part\./)
        parts[whole(hex($1))] = 1
}
files == 2 { next }

# gcc moves the rare part of a function into f.part.0, whose frame then follows f's.
function note_call(address) {
    if (!(address in names))
        link(chip_calls, current, "*")
    else if (!(address in parts) || is_part || names[address] != current)
        link(chip_calls, current, names[address])
}

function finish_function(    address) {
    if (is_part && bytes > part_bytes[current])
        part_bytes[current] = bytes
    if (!is_part && bytes > main_bytes[current])
        main_bytes[current] = bytes
    frame[current] = main_bytes[current] + part_bytes[current]
    # A long call goes through a register, and reading straight on can lose track of that.
    for (address in mentioned)
        if ((current, "*") in chip_calls)
            note_call(address)
        else if (!((current, names[address]) in chip_calls))
            link(pointers, current, names[address])
    split("", mentioned)
    split("", constant)
}

function lower_stack(change) { bytes += change > 0 ? change : 0 }

/^[0-9a-f]+ <[^.].*>:$/ {
    finish_function()
    start = whole(hex($1))
    current = names[start]
    is_part = start in parts
    bytes = 0
    next
}

# The last instruction has put a symbol's address, or half of it, in a register.
$2 ~ /^R_EPIPHANY_(LOW|HIGH|IMM16)$/ && whole(constant[operand[1]]) in names {
    mentioned[whole(constant[operand[1]])] = 1
}
$2 ~ /^R_/ || $1 !~ /^[0-9a-f]+:$/ { next }

{
    operation = $2
    sub(/\.[ls]$/, "", operation)
    split($3, operand, ",")
}
operation ~ /^b/ && $NF ~ /^<[^+.][^+]*>$/ && (operation == "bl" || whole(hex($3)) != start) {
    note_call(whole(hex($3)))
}
operation == "jalr" || (operation == "jr" && operand[1] != "lr") {
    note_call(constant[operand[1]] ? whole(constant[operand[1]]) : "")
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

function joined(chain, name,    text) {
    text = name " (" frame[name] ")"
    sub(/@[0-9]+/, "", text)
    return chain (chain != "" ? " > " : "") text
}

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
            walk(callee, bytes + frame[callee], joined(chain, callee))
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
