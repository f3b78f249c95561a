# Turns a few of the chip's instructions into an x86 function; instructions.awk finds them.
#
# The function saves every x86 register in its frame, and each operand is a word of that frame:
# a saved register for one that the compiler chose, or a further word for one named such as r16.

function number_all(names, first, table,    list, count, i) {
    count = split(names, list, " ")
    for (i = 1; i <= count; i++)
        table[list[i]] = first + 4 * (i - 1)
}

BEGIN {
    number_all("di si bp sp bx dx cx ax", -32, saved) # by pusha
    saved["bp"] = 0
    delete saved["sp"]
    number_all("config status", 1024, special) # from 0xf0000
    number_all("debug", 1036, special)
    number_all("debugstatus", 1036, special)
    number_all("imask ilat ilatst ilatcl ipend ctimer0 ctimer1 fstatus", 1060, special)
    dma = "Xconfig Xstride Xcount Xsrcaddr Xdstaddr Xauto0 Xauto1 Xstatus"
    for (channel = 0; channel < 2; channel++) {
        names = dma
        gsub(/X/, "dma" channel, names)
        number_all(names, 1280 + 32 * channel, special)
    }
    number_all("meshconfig coreid", 1792, special)
    split("and and orr or eor xor add add sub sub lsl shl lsr shr asr sar", pairs, " ")
    for (i = 1; i in pairs; i += 2)
        native[pairs[i]] = pairs[i + 1]
}

function begin_function() {
    code = ""
    words = moves_special = has_returned = 0
    arithmetic = ""
    split("", frame)
}

function emit(text) { code = code "\t" text "\n" }

# Where a register is kept, or "" if it is none, or is read before it has been written.
function word_of(name, written) {
    if ((name, place) in bound)
        name = bound[name, place]
    else if ((name, "") in bound)
        name = bound[name, ""]
    if (name ~ /^epimesh_/) # a global variable
        return name
    if (name ~ /^%(e?(di|si|bp|[a-d]x)|[a-d]l)$/) {
        sub(/^%e?/, "", name)
        sub(/l$/, "x", name)
        return saved[name] "(%ebp)"
    }
    if (!(name in frame) && written && name ~ /^(r([0-9]|1[0-2]|1[5-9]|[2-5][0-9]|6[0-3])|\[sp,.*)$/)
        frame[name] = (-32 - 4 * ++words) "(%ebp)"
    return name in frame ? frame[name] : ""
}

# A register's word or a constant, or "".
function value_of(text,    half, shape) {
    if (match(text, /^#?%(low|high)\(.*\)$/)) {
        half = text ~ /^#?%low/ ? "" : " >> 16"
        sub(/^[^(]*\(/, "", text)
        text = value_of(substr(text, 1, length(text) - 1))
        return text ~ /^\$/ ? "$((" substr(text, 2) half ") & 0xffff)" : ""
    }
    shape = text
    gsub(/0x[0-9a-f]+|0b[01]+|[0-9]+/, "0", shape)
    if (shape !~ /^#?\$?[-~(]*0[-+*|&<>~()0]*$/)
        return word_of(text)
    sub(/^#?\$?/, "", text)
    return "$(" text ")"
}

function load(text, register) {
    text = value_of(text)
    emit("movl " text ", " register)
    return text != ""
}

function store(text) {
    text = word_of(text, 1)
    emit("movl %eax, " text)
    return text != ""
}

# sim/chip/elib/linked.c passes %eax and %edx to elib_NAME, whose result comes back in %eax.
function call(name) {
    emit("call elib_asm_" name)
    return 1
}

function reverse_bits(    step, masks) {
    emit("bswap %eax")
    split("0x55555555 0x33333333 - 0x0f0f0f0f", masks, " ")
    for (step = 1; step <= 4; step *= 2)
        emit("mov %eax, %edx; shr $" step ", %eax; and $" masks[step] ", %eax; " \
            "and $" masks[step] ", %edx; shl $" step ", %edx; or %edx, %eax")
    return 1
}

function move_special(name, special_name, operand) {
    if (!(special_name in special))
        return 0
    moves_special = 1
    emit("mov $0xf0000 + " special[special_name] ", %eax")
    return name == "movfs" ? call(name) && store(operand) : load(operand, "%edx") && call(name)
}

function compute(name, operands, count) {
    if (name == "mov" && count == 2)
        return load(operands[2], "%eax") && store(operands[1])
    if (name == "movt" && count == 2 && load(operands[1], "%eax") && load(operands[2], "%ecx"))
        emit("shl $16, %ecx; movzwl %ax, %eax; or %ecx, %eax")
    else if (name in native && count == 3 && load(operands[2], "%eax") && load(operands[3], "%ecx"))
        emit(native[name] (native[name] ~ /^s[ha]/ ? " %cl" : " %ecx") ", %eax")
    else
        return 0
    return store(operands[1])
}

# Adds one instruction to the function, or returns 0. `idle_follows` says that `idle` comes next.
function translate(statement, idle_follows,    name, text, operands, count) {
    name = text = tolower(statement)
    sub(/[ \t].*/, "", name)
    text = substr(text, length(name) + 1)
    gsub(/[ \t]/, "", text)
    sub(/\.[ls]$/, "", name)
    count = split(text, operands, ",")

    if (name == "nop")
        return count == 0
    if (name ~ /^(idle|gid|mbkpt)$/)
        return count == 0 && call(name)
    if (name ~ /^(gie|wand)$/)
        return count == 0 && call(name (idle_follows ? "_before_idle" : ""))
    if (name == "trap")
        return count == 1 && value_of(text) ~ /^\$/ && load(text, "%eax") && call(name)
    if (name == "movfs")
        return count == 2 && move_special(name, operands[2], operands[1])
    if (name == "movts")
        return count == 2 && move_special(name, operands[1], operands[2])
    if (name == "bitr")
        return count == 2 && load(operands[2], "%eax") && reverse_bits() && store(operands[1])
    if (name == "testset" && text ~ /^[^,]*,\[[^,]*,\+?[^,]*\]$/) {
        gsub(/[][+]/, "", text)
        split(text, operands, ",")
        if (!load(operands[2], "%eax") || !load(operands[3], "%ecx"))
            return 0
        emit("add %ecx, %eax")
        return load(operands[1], "%edx") && call(name) && store(operands[1])
    }
    if (name ~ /^(lsl|lsr|asr)$/)
        return compute(name, operands, count)

    # The rest may only serve movfs and movts: by themselves they are the start of a kernel.
    if (arithmetic == "")
        arithmetic = statement
    if (name ~ /^(ldr|str)$/ && text ~ /^[^,]*,\[sp,#?-?[0-9]+\]$/) { # a handler saves a register
        text = "[sp," operands[3]
        sub(/#/, "", text)
        return name == "str" ? load(operands[1], "%eax") && store(text) \
                             : load(text, "%eax") && store(operands[1])
    }
    return compute(name, operands, count)
}

function end_function(name) {
    return "\t.pushsection .text\n\t.type " name ", @function\n" name ":\n\t.cfi_startproc\n" \
        "\tpush %ebp; .cfi_adjust_cfa_offset 4; .cfi_offset %ebp, -8\n" \
        "\tmov %esp, %ebp; .cfi_def_cfa_register %ebp\n" \
        "\tpusha; sub $" 4 * words ", %esp\n" code "\tlea -32(%ebp), %esp; popa\n" \
        "\tpop %ebp; .cfi_def_cfa %esp, 4\n" \
        "\tret\n\t.cfi_endproc\n\t.size " name ", . - " name "\n\t.popsection\n"
}
